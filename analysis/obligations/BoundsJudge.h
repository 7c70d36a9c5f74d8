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

#include <map>
#include <set>

namespace dcu {

struct LaunchOutcome {
  /// Without the kernel's name and place.
  KernelVerdict verdict;
  /// In the order of the accesses.
  std::vector<Overrun> overruns;
  /// For each undecided place, whether a condition on the kernel's parameters would be all that
  /// can be said of it: its buffers are the caller's, and the kernel itself computes no unknown.
  std::map<Place, bool> isLeftToCaller;
  /// The places that reach a buffer whose size a caller in view could be held to.
  std::set<Place> sized;
};

/// `view` must have a run. What is undecided in the kernel's `earlier` launches can only get worse,
/// so no condition is sought for it.
LaunchOutcome judgeBounds(const LaunchView &view, const LaunchFacts &facts, Solver &solver,
                          const KernelVerdict &earlier);
/// The same for a launch that no finding may rest on.
LaunchOutcome boundsWithoutWitnesses(const LaunchView &view, const LaunchFacts &facts,
                                     Solver &solver, const KernelVerdict &earlier);

} // namespace dcu
