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

/// The first few tests of data by which a whole block can go round a barrier.
ExprSet testsThatSkipBarriers(const KernelRun &run);
const Barrier &barrierUnder(const KernelRun &run, Expr test);
/// Whether `access` is made where such a test fails. One that is under another test of the block's
/// data may well be made only with the barrier.
bool happensWithout(const KernelRun &run, const Access &access, Expr test);

} // namespace dcu
