#include "runtime-verify/sim/observers/SegmentObserver.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu::sim {

void SegmentObserver::flaggedAccess(const WaveId &, const FlaggedAccess &access) {
  llvm::SmallVector<uint64_t, MaxLanes> starts;
  forEachLane(access.lanes, [&](unsigned lane) {
    if (access.region(lane).space == Region::Space::Global)
      starts.push_back(access.pointers[lane]);
  });
  if (starts.empty() || !access.bytes)
    return;
  llvm::sort(starts);

  // Lanes may overlap, so each adds only what lies past the one before.
  uint64_t bytes = 0, end = 0;
  for (const uint64_t start : starts) {
    const uint64_t from = std::max(start, end), to = start + access.bytes;
    bytes += to - from;
    segments += llvm::divideCeil(to, SegmentBytes) -
                std::max(from / SegmentBytes, llvm::divideCeil(end, SegmentBytes));
    end = to;
  }
  fewestSegments += llvm::divideCeil(bytes, SegmentBytes);
  ++requests;
}

void SegmentObserver::add(const SegmentObserver &other) {
  requests += other.requests;
  segments += other.segments;
  fewestSegments += other.fewestSegments;
}

Observation SegmentObserver::result() const {
  if (!requests)
    return {HazardObservation{false, "no thread made the access in global memory"}};
  const double perWave = static_cast<double>(segments) / static_cast<double>(requests);
  const double fewest = static_cast<double>(fewestSegments) / static_cast<double>(requests);
  // A run of neighbours that starts inside a segment takes one more, which is no fault.
  const bool isScattered = segments >= 2 * fewestSegments && segments > fewestSegments + requests;
  return {.result =
              HazardObservation{isScattered,
                                llvm::formatv("a wave touches {0:f1} segments of {1} bytes in "
                                              "this access, where {2:f1} would hold its data",
                                              perWave, SegmentBytes, fewest)},
          .evidence = {{"segments_per_wave", perWave},
                       {"fewest_segments_per_wave", fewest},
                       {"segment_bytes", int64_t{SegmentBytes}}}};
}

} // namespace dcu::sim
