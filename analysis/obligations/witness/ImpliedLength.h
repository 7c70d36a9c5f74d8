// How far an access goes where all sizes are round shows how long its data is, as a product of
// them.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A thread that makes `access` past that length, at a size that the code expects to be uneven: it
/// rounds the size up, or tests single positions against it.
///
///     for (t = 0; t < (k + 31) / 32; ++t) x[32 * t + lane]
///     if (blockIdx.x >= (n + 255) / 256) return; x[i]
///     for (first = 0; first < n; first += 256) x[first + thread]
///     if (8 * id < n) for (j = 0; j < 8; ++j) x[8 * id + j]
std::optional<Overrun> overrunPastImpliedLength(Solver &solver, const LaunchView &view,
                                                const Access &access);

} // namespace dcu
