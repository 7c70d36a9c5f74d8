#pragma once

#include "runtime-verify/experiment/Backend.h"
#include "runtime-verify/sim/BufferMemory.h"
#include "runtime-verify/sim/Kernel.h"

namespace dcu::sim {

/// One run of an experiment, on buffers of its own.
class Simulation {
public:
  /// Compiles the kernel. Fails if the launch is impossible, or if its buffers pass the limit.
  static llvm::Expected<Simulation> create(const PreparedExperiment &prepared,
                                           const RunLimits &limits, unsigned waveSize);

  /// Starts again, with the buffers and arguments of `changed`.
  llvm::Error load(const PreparedExperiment &changed);

  void fillSharedWith(uint8_t byte) { shape.sharedFill = byte; }

  /// Runs every block.
  llvm::Error run(Observer &observer);

  /// The same, but blocks are left out once `time` has passed. Returns how many ran.
  llvm::Expected<uint64_t> runFor(std::chrono::milliseconds time, Observer &observer);

  /// Runs so many blocks, and the last.
  llvm::Error runFirst(uint64_t blocks, Observer &observer);

  /// Its buffers hold the kernel's output after `run`.
  const Launch &launch() const { return shape; }
  std::vector<std::string> contents() const;

private:
  Kernel kernel;
  uint64_t memoryBytes = 0;
  Launch shape;
  Limits limits;
  std::vector<BufferMemory> memory;
};

} // namespace dcu::sim
