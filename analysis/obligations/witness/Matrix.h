// An index such as `r * w + c`, under a bound on each position, shows how long its data is.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A thread that makes `access` past the last row of the matrix that its two bounds are for:
///
///     if (r < w && c < h) x[r * w + c]             the bounds are swapped
///     if (r < h) for (c = 0; c <= w; ++c) x[r * w + c]
///     if (r < h && c < w) x[r * w + c + 1]         rows of that length have no border
std::optional<Overrun> overrunPastMatrix(Solver &solver, const LaunchView &view,
                                         const Access &access);
/// The same where the positions are data. Those do not count from 1, and no row is a border.
std::optional<Overrun> overrunPastMatrixByData(Solver &solver, const LaunchView &view,
                                               const Access &access);

} // namespace dcu
