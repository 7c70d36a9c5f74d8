// The shape of experiment.h, which dcu-lint writes for each finding.
#pragma once

namespace dcu_harness {

struct Pointer {
  long long at;
  int buffer;
  long long offset;
};

/// Bytes, and the places in them that take a buffer's address.
struct Image {
  const char *bytes;
  size_t size;
  const Pointer *pointers;
  size_t pointerCount;
};

struct Buffer {
  size_t bytes;
  Image pattern;
};

struct Plan {
  unsigned grid[3];
  unsigned block[3];
  size_t sharedBytes;
  const Image *arguments;
  size_t argumentCount;
  const Buffer *buffers;
  size_t bufferCount;
  /// The buffer to watch, or -1.
  int subject;
  size_t subjectElementBytes;
  /// The target's wavefront, which need not be the device's.
  unsigned wave;
  unsigned markedCalls;
  unsigned seconds;
  size_t memoryBytes;
  /// How many accesses kernel.h numbers.
  size_t accesses;
  bool keepsBuffers;

  size_t blocks() const { return (size_t)grid[0] * grid[1] * grid[2]; }
  size_t blockThreads() const { return (size_t)block[0] * block[1] * block[2]; }
  size_t threads() const { return blocks() * blockThreads(); }
};

} // namespace dcu_harness
