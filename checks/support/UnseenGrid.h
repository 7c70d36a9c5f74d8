#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// Accesses at a global index that is never checked, in launches whose grid cannot be read: the
/// caller passes it, or code out of view makes it. Such a grid may fit the data exactly, so it
/// takes a sign that it does not: it is made from a size that the kernel is given, or the file's
/// other kernels with such grids check their index.
std::vector<Finding> uncheckedInUnseenGrids(CheckContext &context);

/// The same where the grid is fixed or no launch is in view, and the sign is a size that the kernel
/// ignores.
std::optional<Finding> uncheckedBesideIgnoredSize(const LaunchView &view);

/// The same where a kernel over two axes tests its position on just one.
std::optional<Finding> uncheckedOnOneAxis(const LaunchView &view);

} // namespace dcu
