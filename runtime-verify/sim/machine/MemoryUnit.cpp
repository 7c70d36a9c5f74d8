#include "runtime-verify/sim/machine/MemoryUnit.h"

#include <atomic>
#include <cstring>
#include <mutex>

namespace dcu::sim {
namespace {

static_assert(std::endian::native == std::endian::little, "device memory is little-endian");

/// Calls `perform` with the width as a constant where it is a usual one, which turns a `memcpy`
/// into one move.
template <typename Perform> void withWidth(size_t bytes, Perform perform) {
  switch (bytes) {
  case 1:
    return perform(std::integral_constant<size_t, 1>{});
  case 2:
    return perform(std::integral_constant<size_t, 2>{});
  case 4:
    return perform(std::integral_constant<size_t, 4>{});
  case 8:
    return perform(std::integral_constant<size_t, 8>{});
  default:
    return perform(bytes);
  }
}

uint64_t readBytes(const uint8_t *from, size_t bytes) {
  uint64_t value = 0;
  std::memcpy(&value, from, bytes);
  return value;
}

/// Makes atomic updates of one region's word exclude each other, whatever their width or alignment.
std::mutex &lockFor(uint64_t pointer) {
  struct alignas(64) Lock {
    std::mutex mutex;
  };
  static std::array<Lock, 256> locks;
  return locks[(pointer / 8 + regionOf(pointer)) % locks.size()].mutex;
}

} // namespace

/// Turns the pointers of an access into host addresses.
struct MemoryUnit::Window {
  uint8_t *data;
  /// The distance between two lanes' copies of a private variable; 0 for the other spaces.
  uint64_t laneStride;
  const uint64_t *pointers;
  uint64_t regionStart;

  uint8_t *at(unsigned lane) const {
    return data + lane * laneStride + (pointers[lane] - regionStart);
  }

  /// Calls `move(lane, address, bytes)` in a loop that is specialised for the width and the space.
  template <typename Move> void transfer(const Access &access, Move move) const {
    withWidth(access.bytes, [self = *this, lanes = access.inBounds, move](auto bytes) {
      const Window shared{self.data, 0, self.pointers, self.regionStart};
      if (self.laneStride)
        forEachLane(lanes, [=](unsigned lane) { move(lane, self.at(lane), bytes); });
      else
        forEachLane(lanes, [=](unsigned lane) { move(lane, shared.at(lane), bytes); });
    });
  }
};

MemoryUnit::MemoryUnit(const Program &program, const Launch &launch, Observer &observer)
    : program(program), observer(observer), sharedFill(launch.sharedFill),
      sharedMemory(program.sharedBytes),
      privateMemory(program.privateBytes * launch.threadsPerBlock()) {}

void MemoryUnit::startBlock() {
  std::fill(sharedMemory.begin(), sharedMemory.end(), sharedFill);
  std::fill(privateMemory.begin(), privateMemory.end(), uint8_t{0});
}

MemoryUnit::Window MemoryUnit::windowOn(const Access &access, const WaveId &wave) {
  Window window{access.region.data, 0, access.pointers, access.regionStart};
  if (access.region.space == Region::Space::Shared) {
    window.data = sharedMemory.data() + access.region.frameOffset;
  } else if (access.region.space == Region::Space::Private) {
    window.laneStride = program.privateBytes;
    window.data =
        privateMemory.data() + wave.firstThread * program.privateBytes + access.region.frameOffset;
  }
  return window;
}

/// Nearly always, all lanes point into one region and this loop runs once.
template <typename Perform>
void MemoryUnit::forEachRegion(const Issue &issue, const Request &request, Perform perform) {
  for (LaneMask left = issue.active; left;) {
    const uint64_t number = regionOf(request.pointers[firstLane(left)]);
    const Region &region = program.regions[number < program.regions.size() ? number : 0];
    const uint64_t start = regionStart(number);
    LaneMask inside = 0, outside = 0;
    if (request.bytes <= region.size)
      inside = left & masks.within(request.pointers, start, region.size - request.bytes);
    if (inside != left)
      outside =
          left & ~inside & masks.within(request.pointers, start - MaxOffset, 2 * MaxOffset - 1);

    const Instruction &instruction = issue.instruction;
    const bool isSource = instruction.op == Op::Copy && request.reads;
    Access access{.region = region,
                  .inBounds = inside,
                  .outOfBounds = outside,
                  .pointers = request.pointers,
                  .regionStart = start,
                  .bytes = request.bytes,
                  .reads = request.reads,
                  .writes = request.writes,
                  .isAtomic = instruction.isAtomic,
                  .stored = request.stored,
                  .copied = request.copied,
                  .alignment = isSource ? instruction.sourceAlignment : instruction.alignment,
                  .line = instruction.line};
    const Window window = windowOn(access, issue.wave);
    access.contents = window.data;
    observer.accessed(issue.wave, access);
    perform(access, window);
    left &= ~(inside | outside);
  }
}

template <typename Perform>
void MemoryUnit::forEachLength(const Issue &issue, Register &length, Perform perform) {
  for (LaneMask left = issue.active; left;) {
    const uint64_t bytes = length.at(firstLane(left));
    const LaneMask alike = left & masks.within(length.lanes(), bytes, 0);
    if (bytes)
      perform(Issue{issue.instruction, issue.wave, alike}, bytes);
    left &= ~alike;
  }
}

void MemoryUnit::load(const Issue &issue, Register &pointer, Register &result) {
  uint64_t *values = result.overwrite();
  const Request request{
      .pointers = pointer.lanes(), .bytes = issue.instruction.bytes, .reads = true};
  forEachRegion(issue, request, [&](const Access &access, Window window) {
    if (pointer.isUniform() && !window.laneStride && access.inBounds)
      return result.setUniform(readBytes(window.at(0), access.bytes));
    window.transfer(access, [=](unsigned lane, uint8_t *from, auto bytes) {
      values[lane] = readBytes(from, bytes);
    });
    forEachLane(access.outOfBounds, [=](unsigned lane) { values[lane] = 0; });
  });
  if (issue.instruction.isAtomic)
    std::atomic_thread_fence(std::memory_order_acquire);
}

void MemoryUnit::store(const Issue &issue, Register &pointer, Register &value) {
  const uint64_t *values = value.lanes();
  const Request request{.pointers = pointer.lanes(),
                        .bytes = issue.instruction.bytes,
                        .writes = true,
                        .stored = values};
  if (issue.instruction.isAtomic)
    std::atomic_thread_fence(std::memory_order_release);
  forEachRegion(issue, request, [&](const Access &access, Window window) {
    window.transfer(access, [=](unsigned lane, uint8_t *to, auto bytes) {
      std::memcpy(to, values + lane, bytes);
    });
  });
}

void MemoryUnit::update(const Issue &issue, Register &pointer, const Register &b, const Register &c,
                        Register &result) {
  const Instruction &instruction = issue.instruction;
  uint64_t *old = result.overwrite();
  const Request request{
      .pointers = pointer.lanes(), .bytes = instruction.bytes, .reads = true, .writes = true};
  forEachRegion(issue, request, [&](const Access &access, Window window) {
    forEachLane(access.inBounds, [&](unsigned lane) {
      std::unique_lock lock(lockFor(access.pointers[lane]), std::defer_lock);
      if (access.region.space == Region::Space::Global)
        lock.lock();
      withWidth(access.bytes, [&](auto bytes) {
        old[lane] = readBytes(window.at(lane), bytes);
        const uint64_t updated =
            instruction.compute.one(old[lane], b.at(lane), c.at(lane), instruction.detail);
        // A failed exchange must not undo a plain store from another block.
        if (updated != old[lane])
          std::memcpy(window.at(lane), &updated, bytes);
      });
    });
    forEachLane(access.outOfBounds, [=](unsigned lane) { old[lane] = 0; });
  });
}

void MemoryUnit::copy(const Issue &issue, Register &to, Register &from, Register &length) {
  forEachLength(issue, length, [&](const Issue &part, uint64_t bytes) {
    std::array<const uint8_t *, MaxLanes> sources{};
    forEachRegion(part, {.pointers = from.lanes(), .bytes = bytes, .reads = true},
                  [&](const Access &access, Window window) {
                    forEachLane(access.inBounds,
                                [&](unsigned lane) { sources[lane] = window.at(lane); });
                  });
    forEachRegion(
        part, {.pointers = to.lanes(), .bytes = bytes, .writes = true, .copied = sources.data()},
        [&](const Access &access, Window window) {
          forEachLane(access.inBounds, [&](unsigned lane) {
            if (sources[lane])
              std::memmove(window.at(lane), sources[lane], bytes);
            else
              std::memset(window.at(lane), 0, bytes);
          });
        });
  });
}

void MemoryUnit::fill(const Issue &issue, Register &to, const Register &byte, Register &length) {
  forEachLength(issue, length, [&](const Issue &part, uint64_t bytes) {
    forEachRegion(part, {.pointers = to.lanes(), .bytes = bytes, .writes = true},
                  [&](const Access &access, Window window) {
                    forEachLane(access.inBounds, [&](unsigned lane) {
                      std::memset(window.at(lane), static_cast<uint8_t>(byte.at(lane)), bytes);
                    });
                  });
  });
}

} // namespace dcu::sim
