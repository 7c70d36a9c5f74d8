#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// An access at an index from the data, before the kernel's own test of whether that is negative:
///
///     v = x[next]; if (next >= 0) sum += v;
std::optional<Finding> accessBeforeSignTest(const LaunchView &view);

/// A read before the kernel's own test of whether its index is past the end, where that test waits
/// for the value or the rows lie end to end:
///
///     while (key[j] == own && j < n)
///     c = column[start + t]; if (start + t < end) ...
std::optional<Finding> readBeforeEndTest(Solver &solver, const LaunchView &view);

} // namespace dcu
