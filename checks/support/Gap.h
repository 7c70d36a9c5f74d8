#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// Elements that a launch leaves out.
struct Gap {
  Rounding rounding;
  const Scenario *scenario = nullptr;
  int64_t extent = 0;
  int64_t covered = 0;
  /// Null if the kernel's work cannot be read, and its guard alone shows the gap.
  const Access *access = nullptr;
  /// Empty for a vector count.
  std::optional<unsigned> axis;
  /// The count is one factor of the grid's side, as in `tilesX * tilesY`.
  bool isFlattened = false;
  /// It is the kernel that divides.
  bool isInKernel = false;
};

/// What the launch's divisions leave out: at most one gap for each division of its grid, or else
/// one for a count of vectors or a division in the kernel.
std::vector<Gap> gapsIn(CheckContext &context, const LaunchView &view);

} // namespace dcu
