#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// The edit that adds `if (i >= n) return;` to the kernel of `view`, for the extent that its grid
/// is rounded from on `axis`. Empty unless the kernel has names for both, they mean the same in
/// every launch, and no thread that would return is needed by a barrier or a shuffle.
std::optional<Edit> guardEdit(const CheckContext &context, const LaunchView &view, unsigned axis);

} // namespace dcu
