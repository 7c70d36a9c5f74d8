#pragma once

#include "runtime-verify/experiment/Backend.h"

namespace dcu::sim {

/// Runs the launch with every operation watched, and gives a `RunObservation`.
llvm::Expected<Observation> findFaults(PreparedExperiment prepared, RunLimits limits);

} // namespace dcu::sim
