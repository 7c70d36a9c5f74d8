// A guard can test the right size and still not be enough, because the access is further along than
// the position that is tested.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A thread that passes the guard of `access`, and reaches past the size in it:
///
///     if (i > 0 && i < n) x[i - 1] + x[i + 1]      a stencil minds one border and not the other
///     for (b = 0; b < n; b += 256) x[b + thread]   only the start of a tile is tested
///     for (i = 4 * id; i < n; i += step) x[i + 3]  only the first of a thread's elements is
///     if (8 * id < n) for (j < 8) x[8 * id + j]    the same, in a loop of the thread's own
///     x[y * w + min(c + 1, w)]                     an index is clamped to the size, not below it
std::optional<Overrun> overhangOf(Solver &solver, const LaunchView &view, const Access &access);

} // namespace dcu
