#include "runtime-verify/sim/BufferMemory.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Process.h"

#include <numeric>
#include <sys/mman.h>
#include <unistd.h>

namespace dcu::sim {
namespace {

/// Keeps the count of mappings far below the system's limit.
constexpr size_t LeastTileBytes = 8 << 20;

} // namespace

llvm::Expected<BufferMemory> makeBuffer(size_t size, const Image &pattern,
                                        llvm::ArrayRef<uint64_t> addresses) {
  const auto failure = [] {
    return llvm::createStringError("there is no memory for the buffers: " +
                                   llvm::errnoAsErrorCode().message());
  };
  const size_t period = std::lcm<size_t, size_t>(std::max<size_t>(pattern.bytes.size(), 1),
                                                 llvm::sys::Process::getPageSizeEstimate());
  const size_t tile = llvm::alignTo(LeastTileBytes, period);
  const size_t length = size > 2 * tile ? llvm::alignTo(size, tile) : size + 1;
  const auto map = [](void *at, size_t bytes, int flags, int file) {
    return mmap(at, bytes, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, file, 0);
  };
  void *start = map(nullptr, length, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (start == MAP_FAILED)
    return failure();
  BufferMemory memory(static_cast<uint8_t *>(start), [length](uint8_t *at) { munmap(at, length); });
  if (size <= 2 * tile) {
    fillWith(pattern, addresses, {memory.get(), size});
    return memory;
  }

  // Every tile is a copy-on-write view of one.
  const int file = memfd_create("dcu-lint-buffer", MFD_CLOEXEC);
  const llvm::scope_exit closeFile([&] { close(file); });
  if (ftruncate(file, static_cast<off_t>(tile)) != 0 ||
      map(start, tile, MAP_SHARED | MAP_FIXED, file) == MAP_FAILED)
    return failure();
  fillWith(pattern, addresses, {memory.get(), tile});
  for (size_t offset = 0; offset < length; offset += tile)
    if (map(memory.get() + offset, tile, MAP_PRIVATE | MAP_FIXED, file) == MAP_FAILED)
      return failure();
  return memory;
}

} // namespace dcu::sim
