#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// The kernel bounds its position along an axis by a size, and the launch has one block of one
/// thread there, as when a kernel for rows and columns is given a plain count.
std::optional<Finding> idleAxisOf(CheckContext &context, const LaunchView &view);

} // namespace dcu
