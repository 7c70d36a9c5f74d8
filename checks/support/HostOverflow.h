// Counts, offsets and sizes that the host holds in 32 bits.

#pragma once

#include "checks/support/LargeData.h"

namespace dcu {

/// Empty unless `size` reaches a launch or an allocation, and can pass the end of its type.
std::optional<Finding> overflowOnHost(CheckContext &context, const LargeData &data,
                                      const Timeline &timeline, const NarrowSize &size);

} // namespace dcu
