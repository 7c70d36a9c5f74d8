#pragma once

#include "analysis/model/Timeline.h"
#include "analysis/solver/Solver.h"

namespace dcu {

/// Inputs for which a copy or a fill goes past the end of one of its buffers.
struct CopyOverrun {
  /// In bytes, from the buffer's start.
  Expr reach;
  Expr size;
  Assignment values;
  /// No number in it is unread, and no rule of a caller's could prevent it.
  bool isProven = false;
};

std::optional<CopyOverrun> overrunOf(Solver &solver, const Timeline &timeline,
                                     const HostEvent &event, const Transfer::End &end);

} // namespace dcu
