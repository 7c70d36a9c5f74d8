#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace dcu::sim {

/// A pointer carries the number of its region of memory in its top bits. So it stays tied to the
/// buffer that it came from however far it strays, also through casts and through memory.
constexpr unsigned OffsetBits = 48;
constexpr uint64_t MaxRegions = 1ULL << (64 - OffsetBits);
constexpr uint64_t MaxOffset = 1ULL << (OffsetBits - 1);

constexpr uint64_t regionStart(uint64_t region) { return region << OffsetBits; }
constexpr uint64_t regionOf(uint64_t pointer) { return (pointer + MaxOffset) >> OffsetBits; }

/// Region 0 is that of the null pointer; the buffers follow it.
constexpr uint64_t pointerTo(unsigned buffer, int64_t byteOffset = 0) {
  return regionStart(buffer + 1) + byteOffset;
}

struct Launch {
  struct Buffer {
    std::string name;
    /// The kernel reads and writes these bytes in place.
    llvm::MutableArrayRef<uint8_t> bytes;
    /// The program has not filled it, so that a read before a write is a fault.
    bool isUnwritten = false;
  };

  std::array<int64_t, 3> grid{1, 1, 1};
  std::array<int64_t, 3> block{1, 1, 1};
  uint64_t dynamicSharedBytes = 0;
  unsigned waveSize = 64;
  /// Each byte of shared memory, when a block starts.
  uint8_t sharedFill = 0;
  std::vector<Buffer> buffers;
  /// The bytes of each parameter, with pointers from `pointerTo`.
  std::vector<std::vector<uint8_t>> arguments;

  uint64_t blocks() const { return grid[0] * grid[1] * grid[2]; }
  unsigned threadsPerBlock() const { return block[0] * block[1] * block[2]; }
  unsigned wavesPerBlock() const { return (threadsPerBlock() + waveSize - 1) / waveSize; }
};

struct Limits {
  /// Instructions that the waves of one block may issue together.
  uint64_t stepsPerBlock = 500'000'000;
  std::chrono::milliseconds time = std::chrono::seconds(60);
  /// After this, only the grid's last block is still started: it is where most faults are.
  std::chrono::milliseconds timeToStartBlocks = std::chrono::hours(24);
  /// The same after so many blocks.
  uint64_t firstBlocks = UINT64_MAX;
  /// For variables, local arrays and registers; the buffers are the caller's.
  uint64_t memoryBytes = 1ULL << 30;
  /// Host threads, or 0 for one a core. With one, blocks run in order.
  unsigned workers = 0;
  /// Is told every few seconds how many of the blocks have started.
  std::function<void(uint64_t started, uint64_t blocks)> progress;
};

} // namespace dcu::sim
