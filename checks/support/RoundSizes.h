#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// A note for each side of the grid that is rounded in `direction` and fits only because the
/// launcher happens to be given a round size. What it needs is added to what the kernel requires.
std::vector<Finding> roundSizeNotes(CheckContext &context, const LaunchView &view,
                                    Rounding::Direction direction);

} // namespace dcu
