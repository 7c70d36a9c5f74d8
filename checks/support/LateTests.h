#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// An access at an index from the data, before the kernel's own test of whether that is negative:
///
///     v = x[next]; if (next >= 0) sum += v;
std::optional<Finding> accessBeforeSignTest(const LaunchView &view);

} // namespace dcu
