#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// The most threads that a block can have along z.
int64_t maxBlockDepth(const Target &target);

/// The most serious way in which a size that the host accepts makes the device refuse the launch.
/// It is a note unless the code shows that it expects such a size. Each way is added to what the
/// kernel requires.
std::vector<Finding> limitsOnSizes(CheckContext &context, const LaunchView &view);

/// The most shared memory that a block of `launch` can be given.
int64_t sharedLimitFor(const Launch &launch, const Program &program);

} // namespace dcu
