#pragma once

#include "checks/support/CheckContext.h"
#include "fixes/Users.h"

namespace dcu {

/// The axes on which spare threads of a grid that is rounded up can make `access`.
Traits unguardedAxes(CheckContext &context, const LaunchView &view, const Access &access);

/// Keeps the threads past the end of the data on `axes` away from it: by an early return if they
/// have nothing else to do, and otherwise by a guard round each statement that needs one.
std::optional<Fix> guardFix(const Trees &trees, CheckContext &context, const LaunchView &view,
                            Traits axes);

} // namespace dcu
