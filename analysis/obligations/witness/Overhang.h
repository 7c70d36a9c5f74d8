// A guard can test the right size and still not be enough, because the access is further along than
// the position that is tested.

#pragma once

#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A thread that passes the guard of `access`, and reaches past the size in it:
///
///     if (i > 0 && i < n) x[i - 1] + x[i + 1]      a stencil minds one border and not the other
///     for (i = 4 * id; i < n; i += step) x[i + 3]  only the first of a thread's elements is
std::optional<Overrun> overhangOf(Solver &solver, const LaunchView &view, const Access &access);

} // namespace dcu
