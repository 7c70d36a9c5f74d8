#pragma once

#include "tool/verify/Experiments.h"
#include "tool/verify/RunVerdict.h"

namespace dcu {

/// The runs of whole kernels that the options ask for, and what they add to a report.
class KernelRuns {
public:
  struct Run {
    Job job;
    RunPlan plan;
  };

  /// Fails if a `--kernel` matches none.
  llvm::Error plan(const Options &options, LintResult &result);

  /// The first runs of each kernel, for a bundle.
  std::vector<Run> takeAll();

  /// The runs that can still change a verdict, given those that are recorded; none at the end. No
  /// fault counts in a run with guesses, so it is made only while its kernel needs a clean one.
  std::vector<Run> takeNext(const VerifyOptions &options);

  static std::vector<Job> jobsOf(llvm::ArrayRef<Run> runs);

  /// Enters what a run of `plan` showed, with its faults as raw findings.
  void record(const RunPlan &plan, RunVerdict verdict, LintResult &result);

  /// Gives their verdicts to the findings that came from runs, or that only a run has shown.
  void confirm(LintResult &result) const;

private:
  std::optional<Verification> sightingOf(const Finding &finding) const;
  void planKernel(const Options &options, const KernelVerdict &kernel, LintResult &result);

  bool isSettled(const Place &kernel) const;

  /// For each kernel, the launches that have not been taken, each with a run for each question.
  std::vector<std::vector<std::vector<Run>>> waiting;
  bool hasStarted = false;
  std::map<Place, std::vector<RunVerdict>> runs;
  std::map<std::pair<Place, std::string>, Verification> verdicts;
};

/// Writes the buffers that a run kept into `folder`, as `KERNEL.BUFFER.npy`.
llvm::Error dumpBuffers(llvm::StringRef folder, const RunPlan &plan,
                        const PreparedExperiment &prepared, const Observation &observation);

} // namespace dcu
