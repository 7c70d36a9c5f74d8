#pragma once

#include "checks/support/CheckContext.h"
#include "fixes/Users.h"

namespace dcu {

/// Adds `__launch_bounds__` to the kernel of `view`: its largest block if all its launches are in
/// view, or else the largest that a device takes.
std::optional<Fix> launchBoundsFix(const Trees &trees, CheckContext &context,
                                   const LaunchView &view);

} // namespace dcu
