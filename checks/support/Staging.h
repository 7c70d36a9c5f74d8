#pragma once

// What an experiment needs to know of its buffers, beyond their sizes.

#include "analysis/model/Experiment.h"
#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// The kernel's name for the buffer that `loaded` is read from; empty if it is none of its
/// arguments.
std::string bufferBehind(const Launch &launch, const Symbol &loaded);

/// Fills the buffers that `access` depends on with values that make it happen as in `values`.
void plantLoadedValues(Solver &solver, const Launch &launch, const Access &access,
                       const Assignment &values, Experiment &experiment);

/// Fills them with values of which some pass `guard` and some do not.
void plantBothWays(Solver &solver, const Launch &launch, Expr guard, const Scenario &scenario,
                   Experiment &experiment);

/// Notes where in the subject its `extent` elements of data lie, and which way `access` goes.
void noteLayout(const LaunchView &view, const Access &access, const Scenario &scenario,
                int64_t extent, Experiment &experiment);

} // namespace dcu
