#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// Reports the reads of shared memory that no thread of the block has written.
void checkUnwrittenShared(CheckContext &context, const LaunchView &view);

} // namespace dcu
