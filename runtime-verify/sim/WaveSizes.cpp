#include "runtime-verify/sim/WaveSizes.h"

#include "runtime-verify/sim/Simulation.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <cstring>

namespace dcu::sim {
namespace {

using Bytes = llvm::ArrayRef<uint8_t>;

/// A sum over a wave is rounded in another order when the wave has another size. A buffer's type
/// is not known, but integers of ordinary size are subnormal or NaN when read as reals.
template <typename Real> bool differOnlyByRounding(Bytes first, Bytes second, Real tolerance) {
  if (first.size() % sizeof(Real))
    return false;
  for (size_t at = 0; at < first.size(); at += sizeof(Real)) {
    Real a, b;
    std::memcpy(&a, &first[at], sizeof a);
    std::memcpy(&b, &second[at], sizeof b);
    const bool isClose =
        std::isnormal(a) && std::isnormal(b) && std::abs(a - b) <= tolerance * std::abs(a);
    if (!isClose && first.slice(at, sizeof a) != second.slice(at, sizeof a))
      return false;
  }
  return true;
}

bool agree(Bytes first, Bytes second) {
  return first == second || differOnlyByRounding(first, second, 1e-4F) ||
         differOnlyByRounding(first, second, 1e-11);
}

Observation compare(const PreparedExperiment &prepared, const Launch &narrow, const Launch &wide) {
  int64_t differing = 0, firstIndex = 0;
  std::string firstBuffer;
  for (size_t buffer = 0; buffer < narrow.buffers.size(); ++buffer) {
    const Bytes first = narrow.buffers[buffer].bytes, second = wide.buffers[buffer].bytes;
    const size_t step = std::max<int64_t>(prepared.buffers[buffer].elementBytes, 1);
    for (size_t at = 0; at < first.size(); at += step) {
      if (agree(first.drop_front(at).take_front(step), second.drop_front(at).take_front(step)) ||
          differing++)
        continue;
      firstBuffer = narrow.buffers[buffer].name;
      firstIndex = static_cast<int64_t>(at / step);
    }
  }
  if (!differing)
    return {.result = HazardObservation{false, "waves of 32 and of 64 lanes give the same output"},
            .evidence = {{"differing_elements", differing}}};
  return {.result = HazardObservation{true, llvm::formatv("waves of 32 and of 64 lanes give "
                                                          "different output in {0} element{1}, "
                                                          "first in {2}[{3}]",
                                                          differing, differing == 1 ? "" : "s",
                                                          firstBuffer, firstIndex)},
          .evidence = {{"differing_elements", differing},
                       {"buffer", firstBuffer},
                       {"first_index", firstIndex}}};
}

} // namespace

llvm::Expected<Observation> compareWaveSizes(const PreparedExperiment &prepared, RunLimits limits) {
  // With blocks in a fixed order, only the wave size can make a difference.
  limits.threads = 1;
  limits.memoryBytes /= 2;
  limits.time = std::max(limits.time / 2, std::chrono::seconds(1));
  std::vector<Simulation> runs;
  for (const unsigned waveSize : {32, 64}) {
    llvm::Expected<Simulation> simulation = Simulation::create(prepared, limits, waveSize);
    if (!simulation)
      return simulation.takeError();
    Observer nobody;
    if (llvm::Error error = simulation->run(nobody))
      return llvm::createStringError("with waves of " + llvm::Twine(waveSize) + " lanes, " +
                                     llvm::toString(std::move(error)));
    runs.push_back(std::move(*simulation));
  }
  return compare(prepared, runs[0].launch(), runs[1].launch());
}

} // namespace dcu::sim
