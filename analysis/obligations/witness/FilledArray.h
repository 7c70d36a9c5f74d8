// A shared array that each thread puts one element in shows the block that its kernel is for.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A read outside such an array in that block, where no launch is in view. In a smaller block it
/// would take an element that no thread has written.
///
///     s[t] = x[i]; __syncthreads(); if (i < n - 1) y[i] = s[t + 1]
std::optional<Overrun> overrunOfFilledArray(Solver &solver, const LaunchView &view,
                                            const Access &access);

} // namespace dcu
