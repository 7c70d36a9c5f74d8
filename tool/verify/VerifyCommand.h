#pragma once

#include "tool/lint/Lint.h"
#include "tool/options/Options.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace dcu {

/// `dcu-lint verify`: the findings that `lint` gives, each with its verdict. What goes wrong with
/// one finding makes it inconclusive; an error is for what stops them all.
llvm::Expected<LintResult> runVerify(const Options &options,
                                     llvm::function_ref<llvm::Expected<LintResult>(Observe)> lint);

} // namespace dcu
