#include "runtime-verify/sim/observers/CoverageObserver.h"

#include "llvm/Support/MathExtras.h"

namespace dcu::sim {

CoverageObserver::CoverageObserver(const Launch &launch, int buffer, uint64_t elementBytes)
    : buffer(buffer), elementBytes(elementBytes),
      elements(llvm::divideCeil(launch.buffers[buffer].bytes.size(), elementBytes)),
      read(std::make_shared<Bits>(elements / 64 + 1)),
      written(std::make_shared<Bits>(elements / 64 + 1)) {}

void CoverageObserver::accessed(const WaveId &, const Access &access) {
  if (access.region.buffer != buffer)
    return;
  Bits &touched = access.writes ? *written : *read;
  // Neighbouring lanes mostly share a word, which is then set once.
  uint64_t word = 0, bits = 0;
  const auto flush = [&] {
    if (bits & ~touched[word].load(std::memory_order_relaxed))
      touched[word].fetch_or(bits, std::memory_order_relaxed);
    bits = 0;
  };
  forEachLane(access.inBounds, [&](unsigned lane) {
    const uint64_t start = access.offset(lane);
    for (uint64_t at = start / elementBytes; at * elementBytes < start + access.bytes; ++at) {
      if (at / 64 != word)
        flush();
      word = at / 64;
      bits |= uint64_t{1} << at % 64;
    }
  });
  flush();
}

CoverageObservation CoverageObserver::result() const {
  const bool wroteAny = llvm::any_of(*written, [](const auto &word) { return word != 0; });
  CoverageObservation seen{.elements = static_cast<int64_t>(elements),
                           .untouched = static_cast<int64_t>(elements)};
  int64_t first = 0;
  for (const uint64_t word : wroteAny ? *written : *read) {
    if (word) {
      seen.untouched -= std::popcount(word);
      seen.firstTouched =
          seen.firstTouched < 0 ? first + std::countr_zero(word) : seen.firstTouched;
      seen.lastTouched = first + std::bit_width(word) - 1;
    }
    first += 64;
  }
  return seen;
}

} // namespace dcu::sim
