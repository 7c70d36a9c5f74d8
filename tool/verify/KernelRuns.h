#pragma once

#include "tool/verify/Experiments.h"
#include "tool/verify/RunVerdict.h"

namespace dcu {

/// The runs of whole kernels that the options ask for, and what they add to a report.
class KernelRuns {
public:
  /// Fails if a `--kernel` matches none.
  llvm::Error plan(const Options &options, LintResult &result);

  llvm::ArrayRef<Job> jobs() const { return planned; }
  const RunPlan &planOf(size_t job) const { return plans[job]; }

  /// Enters what a run of `plan` showed, with its faults as raw findings.
  void record(const RunPlan &plan, RunVerdict verdict, LintResult &result);

  /// Gives the findings that came from runs their verdicts.
  void confirm(LintResult &result) const;

private:
  void planKernel(const Options &options, const KernelVerdict &kernel, LintResult &result);

  std::vector<Job> planned;
  std::vector<RunPlan> plans;
  std::map<Place, std::vector<RunVerdict>> runs;
  std::map<std::pair<Place, std::string>, Verification> verdicts;
};

/// Writes the buffers that a run kept into `folder`, as `KERNEL.BUFFER.npy`.
llvm::Error dumpBuffers(llvm::StringRef folder, const RunPlan &plan,
                        const PreparedExperiment &prepared, const Observation &observation);

} // namespace dcu
