#pragma once

// What a launch would do with one more block, which the data only partly fills.

#include "checks/support/CheckContext.h"

#include <set>

namespace dcu {

enum class Guarding {
  /// Every access to the data tests its index against the size that the grid is rounded from.
  Whole,
  /// Some test it against something else.
  Unclear,
  None
};

Guarding guardingOf(const KernelRun &run, const Rounding &rounding, unsigned axis);

/// Makes `fix` unsafe if the block would do harm even with a guard: by an entry of its own in a
/// buffer that none of `allocations` enlarges, or by working with threads that the guard stops.
void doubtExtraBlock(Fix &fix, Solver &solver, const LaunchView &view, const Rounding &rounding,
                     unsigned axis, const std::set<Place> &allocations);

} // namespace dcu
