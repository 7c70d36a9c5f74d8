#pragma once

#include "tool/lint/Scheduler.h"

namespace dcu {

/// May add to the files' raw findings, once `LintResult::kernels` is known.
using Observe = llvm::function_ref<llvm::Error(LintResult &)>;

/// Lints what `options` name, and returns what is to be reported. Under `--write-baseline` it
/// records the findings instead. An error is bad usage: a file that fails is in the result.
llvm::Expected<LintResult> lint(const Options &options, const Analyzer &analyzer,
                                llvm::raw_ostream *progress, Observe observe = {});

} // namespace dcu
