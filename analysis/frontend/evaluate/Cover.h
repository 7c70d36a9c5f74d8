#pragma once

#include "analysis/model/Launch.h"

namespace dcu {

/// One launch that stands for all of `launches`, which are of one kernel. What they agree in stays,
/// and the rest is unknown for the reason `origin`. Values that rise together stay tied: launches
/// of 256 and 1024 elements with 1 and 4 blocks become one of `256 + 768*u` with `1 + 3*u` blocks.
Launch *coverOf(llvm::ArrayRef<const Launch *> launches, const Origin *origin);

} // namespace dcu
