#include "runtime-verify/sim/observers/AddressWatch.h"

namespace dcu::sim {
namespace {

Fault faultIn(const WaveId &wave, const Access &access, unsigned lane) {
  return {.name = access.region.name,
          .buffer = access.region.buffer,
          .objectBytes = static_cast<int64_t>(access.region.size),
          .offset = access.offset(lane),
          .bytes = static_cast<int64_t>(access.bytes),
          .writes = access.writes,
          .block = static_cast<int64_t>(wave.block),
          .thread = wave.firstThread + lane};
}

} // namespace

void AddressWatch::accessed(const WaveId &wave, const Access &access, FaultLog &log) {
  if (access.outOfBounds)
    noteOverrun(wave, access, log);
  if (access.region.space == Region::Space::Private)
    return;
  uint64_t allBits = 0;
  forEachLane(access.inBounds, [&](unsigned lane) { allBits |= access.pointers[lane]; });
  if (!(allBits & (access.alignment - 1)))
    return;
  log.add(Fault::Kind::Misaligned, access.line, access.line, &access.region, [&] {
    LaneMask left = access.inBounds;
    while (access.pointers[firstLane(left)] % access.alignment == 0)
      left &= left - 1;
    Fault fault = faultIn(wave, access, firstLane(left));
    fault.bytes = static_cast<int64_t>(access.alignment);
    return fault;
  });
}

void AddressWatch::noteOverrun(const WaveId &wave, const Access &access, FaultLog &log) {
  Fault &fault = log.add(Fault::Kind::Overrun, access.line, access.line, &access.region, [&] {
    Fault first = faultIn(wave, access, firstLane(access.outOfBounds));
    first.name = access.region.isNowhere() ? "" : first.name;
    return first;
  });
  LaneMask &known = counted.try_emplace(&fault, waves).first->second[wave.index];
  fault.threads += laneCount(access.outOfBounds & ~known);
  known |= access.outOfBounds;
}

} // namespace dcu::sim
