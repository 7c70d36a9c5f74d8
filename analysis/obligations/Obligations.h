#pragma once

#include "analysis/model/Program.h"
#include "analysis/obligations/BoundsJudge.h"

#include <deque>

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
  KernelVerdict forAnyLaunch(const KernelVerdict &kernel, llvm::ArrayRef<const Launch *> standIns,
                             const Target &target);

  std::deque<Judged> judged;
  std::vector<KernelVerdict> verdicts;
};

} // namespace dcu
