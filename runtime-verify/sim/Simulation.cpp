#include "runtime-verify/sim/Simulation.h"

#include "runtime-verify/sim/machine/Execute.h"
#include "runtime-verify/sim/machine/TooLargeError.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu::sim {
namespace {

constexpr uint64_t MostSampledBytes = uint64_t{128} << 30;

} // namespace

llvm::Expected<Simulation> Simulation::create(const PreparedExperiment &prepared,
                                              const RunLimits &limits, unsigned waveSize) {
  Simulation simulation;
  simulation.memoryBytes = limits.memoryBytes;
  simulation.limits = {.time = limits.time, .workers = limits.threads};
  if (limits.showsProgress)
    simulation.limits.progress = [name = prepared.kernelName](uint64_t started, uint64_t blocks) {
      llvm::errs() << llvm::formatv("dcu-lint: running '{0}': block {1} of {2}\n", name, started,
                                    blocks)
                          .str();
    };
  simulation.shape = {.grid = prepared.experiment.grid,
                      .block = prepared.experiment.block,
                      .dynamicSharedBytes =
                          static_cast<uint64_t>(prepared.experiment.dynamicSharedBytes),
                      .waveSize = waveSize};
  if (llvm::Error error = checkShape(simulation.shape))
    return error;
  if (llvm::Error error = simulation.load(prepared))
    return error;
  CompileOptions options = prepared.compile;
  options.target.wavefront = waveSize;
  if (llvm::Error error = Kernel::compile(prepared.extract, options).moveInto(simulation.kernel))
    return error;
  return simulation;
}

llvm::Error Simulation::load(const PreparedExperiment &changed) {
  uint64_t bytes = 0;
  std::vector<uint64_t> addresses;
  for (const PreparedExperiment::Buffer &buffer : changed.buffers) {
    bytes = llvm::SaturatingAdd<uint64_t>(bytes, std::max<int64_t>(buffer.bytes, 0));
    addresses.push_back(pointerTo(addresses.size()));
  }
  // A sample of the blocks touches little of them.
  if (changed.question >= Question::AnyFault && !changed.keepsBuffers && bytes <= MostSampledBytes)
    bytes = 0;
  if (bytes > memoryBytes)
    return llvm::make_error<TooLargeError>(
        llvm::formatv("the buffers take {0} MiB, and the memory limit is {1} MiB",
                      llvm::divideCeil(bytes, 1U << 20), memoryBytes >> 20));
  limits.memoryBytes = memoryBytes - bytes;

  shape.buffers.clear();
  shape.arguments.clear();
  memory.clear();
  for (const auto [index, buffer] : llvm::enumerate(changed.buffers)) {
    const size_t size = std::max<int64_t>(buffer.bytes, 0);
    if (llvm::Error error =
            makeBuffer(size, buffer.pattern, addresses).moveInto(memory.emplace_back()))
      return error;
    const std::vector<Experiment::Buffer> &given = changed.experiment.buffers;
    shape.buffers.push_back({buffer.name,
                             {memory.back().get(), size},
                             index < given.size() && given[index].isUnwritten});
  }
  for (const Image &argument : changed.arguments)
    fillWith(argument, addresses, shape.arguments.emplace_back(argument.bytes.size()));
  return llvm::Error::success();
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

llvm::Error Simulation::runFirst(uint64_t blocks, Observer &observer) {
  Limits some = limits;
  some.timeToStartBlocks = Limits().timeToStartBlocks;
  some.firstBlocks = blocks;
  return kernel.run(shape, some, observer).takeError();
}

llvm::Expected<uint64_t> Simulation::runFor(std::chrono::milliseconds time, Observer &observer) {
  limits.timeToStartBlocks = time;
  return kernel.run(shape, limits, observer);
}

} // namespace dcu::sim
