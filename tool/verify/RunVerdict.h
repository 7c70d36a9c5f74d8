#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/experiment/PreparedExperiment.h"
#include "tool/lint/LintResult.h"

namespace dcu {

/// A fault of the kernel's own, on its way to being a finding.
struct SeenFault {
  std::string check;
  /// Only their lines count.
  Place place, other;
  std::string message, advice, note;
  Verification verification;
};

/// What one run says of a whole kernel.
struct RunVerdict {
  Verification run;
  std::vector<SeenFault> faults;
  bool comparesWaves = false;
  /// It is inconclusive, and guessed arguments or their size may be why. Another run can then stand
  /// for it.
  bool blamesGuesses = false;
  /// Even if that is put down to made-up data. The output then depends on the order of the waves.
  bool races = false;
};

RunVerdict judgeRun(const RunPlan &plan, const PreparedExperiment &prepared,
                    const Observation &observation);

std::string packVerdict(const RunVerdict &verdict);
/// An answer that holds none is inconclusive, for `cause`.
RunVerdict unpackVerdict(llvm::StringRef bytes, llvm::StringRef cause);

} // namespace dcu
