#include "runtime-verify/sim/observers/OutputObserver.h"

namespace dcu::sim {
namespace {

constexpr uint64_t ChunkBytes = 1024;

} // namespace

void OutputObserver::accessed(const WaveId &, const Access &access) {
  if (access.outOfBounds)
    events = llvm::hash_combine(events, access.outOfBounds);
  if (!access.writes || access.region.space != Region::Space::Global)
    return;
  writesVariable |= access.region.buffer < 0;
  forEachLane(access.inBounds, [&](unsigned lane) {
    const uint64_t offset = access.offset(lane);
    for (uint64_t chunk = offset / ChunkBytes; chunk * ChunkBytes < offset + access.bytes; ++chunk)
      written.insert({access.region.buffer, chunk});
  });
}

void OutputObserver::printed(llvm::ArrayRef<uint64_t> arguments) {
  events = llvm::hash_combine(events, arguments);
}

std::optional<size_t> OutputObserver::digest(const Launch &launch) const {
  if (writesVariable)
    return std::nullopt;
  llvm::hash_code all = events;
  for (const auto &[buffer, chunk] : written) {
    const llvm::ArrayRef<uint8_t> bytes = launch.buffers[buffer].bytes;
    all =
        llvm::hash_combine(all, chunk, bytes.drop_front(chunk * ChunkBytes).take_front(ChunkBytes));
  }
  return all;
}

} // namespace dcu::sim
