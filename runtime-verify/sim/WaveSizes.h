#pragma once

#include "runtime-verify/experiment/Backend.h"

namespace dcu::sim {

/// The buffers after a run with waves of that many lanes.
llvm::Expected<std::vector<std::string>>
outputAt(unsigned waveSize, const PreparedExperiment &prepared, RunLimits limits);

/// Runs the launch with waves of 32 and of 64 lanes, and compares the buffers.
llvm::Expected<Observation> compareWaveSizes(const PreparedExperiment &prepared,
                                             const RunLimits &limits);

} // namespace dcu::sim
