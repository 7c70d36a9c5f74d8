#pragma once

#include "runtime-verify/experiment/Backend.h"
#include "runtime-verify/experiment/Verdict.h"
#include "tool/lint/LintResult.h"
#include "tool/options/Options.h"

#include <set>

namespace dcu {

RunLimits runLimitsOf(const Options &options);

/// One question about one launch.
struct Job {
  AnalysisRequest request;
  /// Holds the launch. For a run of a whole kernel, it is of no check.
  Finding finding;
  std::optional<Question> question;
  bool keepsBuffers = false;
};

std::vector<Job> jobsForFindings(const LintResult &result);

/// Takes one job, prepared; returns the bytes that the parent process should get.
using ExperimentTask =
    llvm::function_ref<llvm::Expected<std::string>(size_t job, PreparedExperiment &)>;

struct TaskAnswer {
  /// Empty if the task gave nothing; `cause` then says why.
  std::string bytes;
  std::string cause;
  /// The values of `--set` had a bearing on it.
  bool usesValues = false;
  std::vector<std::string> bufferNames;
};

/// Prepares jobs with `--set` and `--input`, and keeps track of whether those had a use.
class JobRunner {
public:
  explicit JobRunner(const Options &options) : options(options) {}

  /// Calls `task` on each in a child process that may take `seconds`.
  std::vector<TaskAnswer> run(llvm::ArrayRef<Job> jobs, const LintResult &result, double seconds,
                              ExperimentTask task);

  /// Fails if a value or an input fitted none of the jobs so far.
  llvm::Error checkUse() const;

private:
  const Options &options;
  bool hasRun = false;
  bool usesValues = false;
  std::vector<std::string> valueNames;
  std::set<std::string> bufferNames;
};

/// Adds what a device cannot work out itself.
llvm::Error readyForDevice(PreparedExperiment &prepared, const RunLimits &limits);

Verification toVerification(const Verdict &verdict);
Verification inconclusive(llvm::StringRef backend, llvm::StringRef cause);

} // namespace dcu
