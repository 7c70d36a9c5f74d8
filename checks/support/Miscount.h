// A side of the grid that is counted from another size than the bound on its threads.

#pragma once

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// What that other size is, where it shows that the count is a slip and no contract.
enum class Miscount {
  None,
  OtherBound, ///< The bound of another axis, whose side is counted from it too.
  Factor,     ///< Some of the factors of the bound.
  Stranger,   ///< The size of other data, which the kernel is not given.
};

Miscount miscountFor(const LaunchView &view, const BoundTest &test);

/// Whether the blocks for the bound of `test` are counted on another axis than its position takes.
bool hasAxesSwapped(const Launch &launch, const BoundTest &test);

} // namespace dcu
