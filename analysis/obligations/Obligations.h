#pragma once

#include "analysis/model/Program.h"
#include "analysis/obligations/BoundsJudge.h"

#include <deque>
#include <set>

namespace dcu {

/// The verdicts on all the accesses of one file. They are settled at once and with a solver of
/// their own, so they do not depend on which checks ask for them.
class Obligations {
public:
  explicit Obligations(const Program &program);

  struct Judged {
    LaunchView view;
    std::vector<Overrun> overruns;
  };

  /// The launches that differ in what their kernel does, or in what the host has made sure of.
  const std::deque<Judged> &launches() const { return judged; }
  /// Every kernel of the file, under its worst launch.
  const std::vector<KernelVerdict> &kernels() const { return verdicts; }

  Solver solver;

private:
  /// The accesses of one kernel that its launches left undecided: see `LaunchOutcome`.
  struct LeftToCaller {
    std::map<Place, bool> accesses;
    std::set<std::string> kernelKeys;
    std::set<Place> sized;
    bool hasSkippedCode = false;
  };

  LaunchOutcome withoutWitnesses(const Launch &launch, const Target &target,
                                 const KernelVerdict &earlier);
  void noteLeftToCaller(const Launch &launch, const LaunchOutcome &outcome);
  /// What the host passes may be too involved for a bound, where the kernel's parameters are not.
  void settleByParameters(KernelVerdict &kernel, const LeftToCaller &open, const Program &program);
  KernelVerdict forAnyLaunch(const KernelVerdict &kernel, llvm::ArrayRef<const Launch *> standIns,
                             const Target &target);

  std::deque<Judged> judged;
  std::vector<KernelVerdict> verdicts;
  std::map<Place, LeftToCaller> leftToCallers;
};

} // namespace dcu
