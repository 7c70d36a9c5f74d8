#pragma once

#include "runtime-verify/experiment/Backend.h"
#include "runtime-verify/sim/BufferMemory.h"
#include "runtime-verify/sim/machine/Launch.h"
#include "runtime-verify/sim/machine/Observer.h"

namespace dcu::sim {

/// One run of an experiment, on buffers of its own.
class Simulation {
public:
  /// Fails if the launch is impossible, or if its buffers pass the limit.
  static llvm::Expected<Simulation> create(const PreparedExperiment &prepared,
                                           const RunLimits &limits, unsigned waveSize);

  /// Compiles the kernel and runs every block.
  llvm::Error run(Observer &observer);

  /// The same, but blocks are left out once `time` has passed. Returns how many ran.
  llvm::Expected<uint64_t> runFor(std::chrono::milliseconds time, Observer &observer);

  /// Its buffers hold the kernel's output after `run`.
  const Launch &launch() const { return shape; }
  std::vector<std::string> contents() const;

private:
  explicit Simulation(const PreparedExperiment &prepared) : prepared(&prepared) {}

  const PreparedExperiment *prepared;
  Launch shape;
  Limits limits;
  std::vector<BufferMemory> memory;
};

} // namespace dcu::sim
