#include "runtime-verify/sim/WaveSizes.h"

#include "runtime-verify/experiment/Outputs.h"
#include "runtime-verify/sim/Simulation.h"

namespace dcu::sim {

llvm::Expected<std::vector<std::string>>
outputAt(unsigned waveSize, const PreparedExperiment &prepared, RunLimits limits) {
  // With blocks in a fixed order, only the wave size can make a difference.
  limits.threads = 1;
  limits.memoryBytes /= 3;
  limits.time = std::max(limits.time / 2, std::chrono::seconds(1));
  llvm::Expected<Simulation> simulation = Simulation::create(prepared, limits, waveSize);
  if (!simulation)
    return simulation.takeError();
  Observer nobody;
  if (llvm::Error error = simulation->run(nobody))
    return llvm::createStringError("with waves of " + llvm::Twine(waveSize) + " lanes, " +
                                   llvm::toString(std::move(error)));
  return simulation->contents();
}

llvm::Expected<Observation> compareWaveSizes(const PreparedExperiment &prepared,
                                             const RunLimits &limits) {
  std::vector<std::string> narrow, wide;
  if (llvm::Error error = outputAt(32, prepared, limits).moveInto(narrow))
    return error;
  if (llvm::Error error = outputAt(64, prepared, limits).moveInto(wide))
    return error;
  return compareOutputs(prepared, narrow, wide, "waves of 32 and of 64 lanes");
}

} // namespace dcu::sim
