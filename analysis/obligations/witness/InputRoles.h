// What a launch and its kernel show of how their inputs are meant.
#pragma once

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// Tells `problem` which inputs are small, are modes or go together. `shaping` are those in the
/// grid and the block, and `passed` those that the kernel is given.
void addInputRoles(const Launch &launch, const ExprSet &shaping, const ExprSet &passed,
                   InputProblem &problem);

} // namespace dcu
