// With no allocation and no grid to go by, the sizes that a kernel's own tests name say how far its
// data goes.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A thread that makes `access` outside what one of the kernel's tests is for:
///
///     if (i > n) return; x[i]             `n` counts the elements, and is let through
///     v = x[i]; if (i < n) y[i] = v       the test comes too late
///     if (r < h || c < w) x[r * w + c]    either test lets a thread through
///     if (i < n) x[i] - x[i - 1]          nothing keeps the first thread out
std::optional<Overrun> overrunPastStatedBound(Solver &solver, const LaunchView &view,
                                              const Access &access);
/// Only the first of those. It holds for a buffer that may be padded too, as no padding is meant to
/// be worked on.
std::optional<Overrun> overrunAtCount(Solver &solver, const LaunchView &view, const Access &access);

} // namespace dcu
