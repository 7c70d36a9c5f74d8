#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// A step back from a pointer that is computed in `unsigned`, as in `centre[-width]`, and so is
/// billions of elements forward.
std::optional<Finding> unsignedStepBack(CheckContext &context, const LaunchView &given);

} // namespace dcu
