#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// The largest block that the program itself picks for a launch: a constant, one of several, a
/// cap, or what the device reports. Empty if it is up to the program's user.
std::optional<int64_t> largestBlockOf(CheckContext &context, const LaunchView &view);

} // namespace dcu
