#pragma once

// The inputs with which a launch is searched for races on shared memory.

#include "checks/support/CheckContext.h"

namespace dcu {

/// Whether the kernel shows that its blocks may have more than one wavefront.
bool isForSeveralWaves(const KernelRun &run, const Target &target);

/// The first scenario, then that with the options and multiples that the kernel tests for, that
/// with more data if a loop with a barrier may need it for a second round, that with two wavefronts
/// if the block is the user's to choose, and then the first with each option set so as to skip a
/// barrier.
std::vector<Scenario> raceScenariosFor(CheckContext &context, const LaunchView &view,
                                       bool isBlockMadeUp);

} // namespace dcu
