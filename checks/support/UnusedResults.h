// Work whose results nobody wants: a benchmark's, or a warm-up's.
#pragma once

#include "analysis/timeline/Uses.h"

namespace dcu {

/// Whether the launch or the copy at `position` is there only to be timed, or is made again before
/// anything has read what it wrote. `uses` are those of `timeline`.
bool isRunForItsTime(const Timeline &timeline, size_t position, const BufferUses &uses);

} // namespace dcu
