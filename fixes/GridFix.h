#pragma once

#include "checks/support/Gap.h"
#include "fixes/Users.h"

namespace dcu {

/// Rounds up the divisions of `gaps`, which `launcher` holds, and guards the kernel if it must.
std::optional<Fix> gridFix(const Trees &trees, const Syntax &launcher, CheckContext &context,
                           const LaunchView &view, llvm::ArrayRef<Gap> gaps);

} // namespace dcu
