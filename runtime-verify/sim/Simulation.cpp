#include "runtime-verify/sim/Simulation.h"

#include "runtime-verify/sim/Kernel.h"
#include "runtime-verify/sim/machine/Execute.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu::sim {
namespace {

constexpr uint64_t MostSampledBytes = uint64_t{128} << 30;

} // namespace

llvm::Expected<Simulation> Simulation::create(const PreparedExperiment &prepared,
                                              const RunLimits &limits, unsigned waveSize) {
  uint64_t bytes = 0;
  std::vector<uint64_t> addresses;
  for (const PreparedExperiment::Buffer &buffer : prepared.buffers) {
    bytes = llvm::SaturatingAdd<uint64_t>(bytes, std::max<int64_t>(buffer.bytes, 0));
    addresses.push_back(pointerTo(addresses.size()));
  }
  // A sample of the blocks touches little of them.
  if (prepared.question >= Question::AnyFault && !prepared.keepsBuffers &&
      bytes <= MostSampledBytes)
    bytes = 0;
  if (bytes > static_cast<uint64_t>(limits.memoryBytes))
    return llvm::createStringError(
        llvm::formatv("the buffers take {0} MiB, and the memory limit is {1} MiB",
                      llvm::divideCeil(bytes, 1U << 20), limits.memoryBytes >> 20));

  Simulation simulation(prepared);
  simulation.limits = {
      .time = limits.time, .memoryBytes = limits.memoryBytes - bytes, .workers = limits.threads};
  if (limits.showsProgress)
    simulation.limits.progress = [&prepared](uint64_t started, uint64_t blocks) {
      llvm::errs() << llvm::formatv("dcu-lint: running '{0}': block {1} of {2}\n",
                                    prepared.kernelName, started, blocks)
                          .str();
    };
  Launch &launch = simulation.shape;
  launch = {.grid = prepared.experiment.grid,
            .block = prepared.experiment.block,
            .dynamicSharedBytes = static_cast<uint64_t>(prepared.experiment.dynamicSharedBytes),
            .waveSize = waveSize};
  if (llvm::Error error = checkShape(launch))
    return error;

  for (const PreparedExperiment::Buffer &buffer : prepared.buffers) {
    const size_t size = std::max<int64_t>(buffer.bytes, 0);
    if (llvm::Error error =
            makeBuffer(size, buffer.pattern, addresses).moveInto(simulation.memory.emplace_back()))
      return error;
    launch.buffers.push_back({buffer.name, {simulation.memory.back().get(), size}});
    if (const size_t index = launch.buffers.size() - 1; index < prepared.experiment.buffers.size())
      launch.buffers.back().isUnwritten = prepared.experiment.buffers[index].isUnwritten;
  }
  for (const Image &argument : prepared.arguments)
    fillWith(argument, addresses, launch.arguments.emplace_back(argument.bytes.size()));
  return simulation;
}

std::vector<std::string> Simulation::contents() const {
  std::vector<std::string> copies;
  copies.reserve(shape.buffers.size());
  for (const Launch::Buffer &buffer : shape.buffers)
    copies.emplace_back(buffer.bytes.begin(), buffer.bytes.end());
  return copies;
}

llvm::Error Simulation::run(Observer &observer) {
  return runFor(Limits().timeToStartBlocks, observer).takeError();
}

llvm::Expected<uint64_t> Simulation::runFor(std::chrono::milliseconds time, Observer &observer) {
  limits.timeToStartBlocks = time;
  CompileOptions options = prepared->compile;
  options.target.wavefront = shape.waveSize;
  llvm::Expected<Kernel> kernel = Kernel::compile(prepared->extract, options);
  if (!kernel)
    return kernel.takeError();
  return kernel->run(shape, limits, observer);
}

} // namespace dcu::sim
