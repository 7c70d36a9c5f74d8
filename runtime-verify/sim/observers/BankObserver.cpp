#include "runtime-verify/sim/observers/BankObserver.h"

#include "analysis/model/Banks.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu::sim {

void BankObserver::flaggedAccess(const WaveId &, const FlaggedAccess &access) {
  llvm::SmallVector<std::optional<int64_t>, MaxLanes> offsets(target.wavefront);
  forEachLane(access.lanes, [&](unsigned lane) {
    const uint64_t offset = access.pointers[lane] - regionStart(regionOf(access.pointers[lane]));
    if (access.region(lane).space == Region::Space::Shared && offset < access.region(lane).size)
      offsets[lane] = offset;
  });
  degree =
      std::max(degree, conflictDegree(target, offsets, static_cast<int64_t>(access.bytes), writes));
}

Observation BankObserver::result() const {
  if (degree <= 1)
    return {HazardObservation{false, "no bank was asked for two words at once"}};
  return {.result =
              HazardObservation{
                  true, llvm::formatv("a wave asked one bank for {0} words at once", degree)},
          .evidence = {{"degree", int64_t{degree}}}};
}

} // namespace dcu::sim
