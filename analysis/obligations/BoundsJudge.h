#pragma once

// Each access of a launch is an obligation: whichever thread makes it, and whatever the inputs, it
// stays inside its buffer. It is settled by the first of these that succeeds:
//
//   proved        the prover shows it from the guard and the facts of the launch
//   faulty        a natural input breaks it
//   conditional   it holds if the caller meets a condition that can be put in the code's own names
//   undecided     otherwise, with the unknown that is to blame

#include "analysis/model/KernelVerdict.h"
#include "analysis/obligations/LaunchFacts.h"
#include "analysis/obligations/Requirements.h"
#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

struct LaunchOutcome {
  /// Without the kernel's name and place.
  KernelVerdict verdict;
  /// In the order of the accesses.
  std::vector<Overrun> overruns;
};

/// `view` must have a run. What is undecided in the kernel's `earlier` launches can only get worse,
/// so no condition is sought for it.
LaunchOutcome judgeBounds(const LaunchView &view, const LaunchFacts &facts, Solver &solver,
                          const KernelVerdict &earlier);
/// The same for a launch that no finding may rest on.
KernelVerdict boundsWithoutWitnesses(const LaunchView &view, const LaunchFacts &facts,
                                     Solver &solver, const KernelVerdict &earlier);

} // namespace dcu
