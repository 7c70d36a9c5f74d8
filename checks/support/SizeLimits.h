#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// The most serious way in which a size that the host accepts makes the device refuse the launch.
/// It is a note unless the code shows that it expects such a size. Each way is added to what the
/// kernel requires.
std::vector<Finding> limitsOnSizes(CheckContext &context, const LaunchView &view);

} // namespace dcu
