#pragma once

#include "runtime-verify/experiment/Backend.h"
#include "runtime-verify/experiment/Verdict.h"
#include "tool/lint/LintResult.h"
#include "tool/options/Options.h"

#include "llvm/Support/JSON.h"

namespace dcu {

RunLimits runLimitsOf(const Options &options);

/// Takes one finding, prepared; returns what the parent process should get.
using ExperimentTask = llvm::function_ref<llvm::Expected<llvm::json::Value>(
    size_t finding, const PreparedExperiment &)>;

/// Prepares each finding's experiment, with the values of `--set`, and calls `task` on it in a
/// child process that may take `seconds`. Gives each finding's answer, or else a string that says
/// why there is none. Fails if `--set` fits no finding.
llvm::Expected<std::vector<llvm::json::Value>> forEachExperiment(const LintResult &result,
                                                                 const Options &options,
                                                                 double seconds,
                                                                 ExperimentTask task);

Verification toVerification(const Verdict &verdict);
Verification inconclusive(llvm::StringRef backend, llvm::StringRef cause);

} // namespace dcu
