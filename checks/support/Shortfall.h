#pragma once

// Coverage as an obligation: each position that a kernel's bound admits is one that some thread
// takes. With `if (i < n) x[i] = ...`, that is each `i` below `n`. A position that only looks left
// out is not reported: one that another test of the same bound takes, or whose element is reached
// by another access or by a launch that does the rest.

#include "checks/support/CheckContext.h"

namespace dcu {

struct Shortfall {
  const BoundTest *test;
  /// The work that the test guards.
  const Access *access;
  Scenario scenario;
  /// The first position that no thread takes, and the bound.
  int64_t first;
  int64_t end;
  /// A thread takes a run of elements, and the last run is refused for being short.
  bool isPartialRun;
  /// The grid knows nothing of the bound, so it may be the caller's to keep the two in step.
  bool mayBreakContract;
  /// Null unless `first` is left out only where this other test's position is 0.
  const BoundTest *tiedTo = nullptr;
};

std::optional<Shortfall> shortfallOf(CheckContext &context, const LaunchView &view);

} // namespace dcu
