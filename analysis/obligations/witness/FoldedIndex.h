// An index that is clamped, wrapped or mirrored at a side of the data is meant to stay inside it.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A thread that makes `access` outside the data, under `x < w && y < h`:
///
///     in[y * w + min(x + 1, w)]     in[x == 0 ? w : x - 1]     in[w - x]
///     in[min(y + 1, w - 1) * w + x]     in[(x - 1) % w]
std::optional<Overrun> overrunOfFoldedIndex(Solver &solver, const LaunchView &view,
                                            const Access &access);

} // namespace dcu
