#pragma once

#include "analysis/model/ExprWalk.h"
#include "analysis/model/Launch.h"
#include "analysis/model/Target.h"

namespace dcu {

/// What holds for every thread of a launch. Unlike a witness, a proof may use a test of unknown
/// values, since it holds whatever they are.
struct LaunchFacts {
  LaunchFacts(const Launch &launch, const Target &target);

  /// The host's tests that bear on the launch, the limits of thread and block indices, and that
  /// `sizes` are not negative.
  Expr condition;
  /// The signed values that a buffer, the grid or the block grows with.
  ExprSet sizes;
};

/// The parts of `condition` that share a symbol with `relevant`, or with another such part.
Expr partsBearingOn(Expr condition, ExprSet relevant);

} // namespace dcu
