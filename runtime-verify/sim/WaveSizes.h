#pragma once

#include "runtime-verify/experiment/Backend.h"

namespace dcu::sim {

/// Compiles and runs the kernel for waves of 32 and of 64 lanes, and compares what it leaves in
/// its buffers.
llvm::Expected<Observation> compareWaveSizes(const PreparedExperiment &prepared, RunLimits limits);

} // namespace dcu::sim
