// A window reaches to both sides of a thread's own position. A kernel that tests a position in it
// against a side of the data shows that the data has no border there.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A thread that makes `access` outside the data, at `u = x + dx` or `v = y + dy`:
///
///     if (u >= 0 && u <= w) in[v * w + u]    the size is let through
///     if (u < w) in[v * w + u]               only one end is tested
///     if (v >= 0 && v < w) in[v * w + u]     the side is that of the other axis
std::optional<Overrun> overrunInWindow(Solver &solver, const LaunchView &view,
                                       const Access &access);

} // namespace dcu
