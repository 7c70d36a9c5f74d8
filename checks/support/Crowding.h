#pragma once

// Launches with enough threads for two of them to meet.

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// The thread and block indices that addresses are made of.
Traits axesInAddressesOf(const KernelRun &run);

/// The first scenario, changed as far as it takes to have a second index where the kernel uses one.
Scenario crowdedScenarioOf(const LaunchView &view);

/// How many elements `access` can name, if that is fixed, and more threads than that make it.
std::optional<int64_t> elementsIfCrowded(const LaunchView &view, const Scenario &scenario,
                                         const Access &access);

} // namespace dcu
