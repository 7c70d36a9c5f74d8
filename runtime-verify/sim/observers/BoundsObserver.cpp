#include "runtime-verify/sim/observers/BoundsObserver.h"

namespace dcu::sim {

/// Whether all lanes stay inside the first lane's object, as nearly all waves do.
bool BoundsObserver::allStayInside(const FlaggedAccess &access) const {
  const FlaggedAccess::Bounds bounds = access.bounds(firstLane(access.lanes));
  return access.array.isUniform() && access.bytes <= bounds.size &&
         !(access.lanes & ~masks.within(access.pointers, bounds.start, bounds.size - access.bytes));
}

void BoundsObserver::flaggedAccess(const WaveId &wave, const FlaggedAccess &access) {
  if (seen.reached && allStayInside(access))
    return;
  const auto bytes = static_cast<int64_t>(access.bytes);
  forEachLane(access.lanes, [&](unsigned lane) {
    const int touched = access.region(lane).buffer;
    if (buffer >= 0 && touched >= 0 && touched != buffer)
      return;
    const FlaggedAccess::Bounds bounds = access.bounds(lane);
    const auto offset = static_cast<int64_t>(access.pointers[lane] - bounds.start);
    const auto size = static_cast<int64_t>(bounds.size);
    seen.reached = true;
    if (offset >= 0 && offset <= size - bytes) {
      seen.objectBytes = overran ? seen.objectBytes : size;
      return;
    }
    const LaneMask self = LaneMask{1} << lane;
    addOverrun({.threads = !(counted[wave.index] & self),
                .firstByte = offset < 0 ? offset : std::max(offset, size),
                .lastByte = offset + bytes > size ? offset + bytes - 1
                                                  : std::min<int64_t>(offset + bytes - 1, -1),
                .objectBytes = size});
    counted[wave.index] |= self;
  });
}

void BoundsObserver::addOverrun(const OverrunObservation &more) {
  seen.threads += more.threads;
  seen.firstByte = overran ? std::min(seen.firstByte, more.firstByte) : more.firstByte;
  seen.lastByte = overran ? std::max(seen.lastByte, more.lastByte) : more.lastByte;
  seen.objectBytes = more.objectBytes;
  overran = true;
}

void BoundsObserver::add(const BoundsObserver &other) {
  if (other.overran)
    addOverrun(other.seen);
  else if (!seen.reached)
    seen.objectBytes = other.seen.objectBytes;
  seen.reached |= other.seen.reached;
}

} // namespace dcu::sim
