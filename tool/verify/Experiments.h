#pragma once

#include "runtime-verify/experiment/Backend.h"
#include "runtime-verify/experiment/Verdict.h"
#include "tool/lint/LintResult.h"
#include "tool/options/Options.h"

namespace dcu {

RunLimits runLimitsOf(const Options &options);

/// Takes one finding, prepared; returns the bytes that the parent process should get.
using ExperimentTask =
    llvm::function_ref<llvm::Expected<std::string>(size_t finding, const PreparedExperiment &)>;

struct TaskAnswer {
  /// Empty if the task gave nothing; `cause` then says why.
  std::string bytes;
  std::string cause;
  /// The values of `--set` had a bearing on it.
  bool usesValues = false;
};

/// Prepares each finding's experiment, with the values of `--set`, and calls `task` on it in a
/// child process that may take `seconds`. Fails if `--set` fits no finding.
llvm::Expected<std::vector<TaskAnswer>> forEachExperiment(const LintResult &result,
                                                          const Options &options, double seconds,
                                                          ExperimentTask task);

Verification toVerification(const Verdict &verdict);
Verification inconclusive(llvm::StringRef backend, llvm::StringRef cause);

} // namespace dcu
