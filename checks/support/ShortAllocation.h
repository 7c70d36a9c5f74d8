#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// Allocations of a count times the size of a smaller type than the pointer's, of which no use in
/// view shows the overrun.
std::vector<Finding> shortAllocations(const CheckContext &context);

} // namespace dcu
