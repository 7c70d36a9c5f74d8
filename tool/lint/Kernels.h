#pragma once

#include "tool/lint/Inputs.h"
#include "tool/lint/LintResult.h"
#include "tool/options/Settings.h"

namespace dcu {

/// Fills `result.kernels`. A kernel in a header has a verdict from each file that includes it.
llvm::Error collectKernels(LintResult &result, const Inputs &inputs, SettingsFinder &settings);

} // namespace dcu
