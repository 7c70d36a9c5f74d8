#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/ADT/StringSwitch.h"

#include <algorithm>
#include <cstring>

namespace dcu {

std::optional<Question> questionFor(llvm::StringRef check) {
  return llvm::StringSwitch<std::optional<Question>>(check)
      .Cases({"missing-bounds-check", "out-of-bounds"}, Question::Overrun)
      .Cases({"grid-floor-division", "incomplete-grid"}, Question::Coverage)
      .Case("block-size-wavefront", Question::LaneUse)
      .Case("divergent-branch", Question::Divergence)
      .Case("async-timing", Question::Timing)
      .Case("barrier-divergence", Question::BarrierDivergence)
      .Case("shared-race", Question::SharedRace)
      .Case("uncoalesced-access", Question::Coalescing)
      .Case("warp-size-assumption", Question::WaveSize)
      .Case("bank-conflict", Question::Banks)
      .Case("launch-bounds", Question::Launch)
      .Case("global-race", Question::GlobalRace)
      .Case("uninitialized-read", Question::UnwrittenRead)
      .Case("misaligned-access", Question::Alignment)
      .Case("shuffle-divergence", Question::IdleLane)
      .Default(std::nullopt);
}

void fillWith(const Image &image, llvm::ArrayRef<uint64_t> addresses,
              llvm::MutableArrayRef<uint8_t> memory) {
  std::vector<uint8_t> copy = image.bytes;
  for (const Image::Pointer &pointer : image.pointers) {
    const uint64_t address = addresses[pointer.buffer] + pointer.offset;
    std::memcpy(&copy[pointer.at], &address, sizeof address);
  }
  for (size_t at = 0; at < memory.size() && !copy.empty(); at += copy.size())
    std::memcpy(&memory[at], copy.data(), std::min(copy.size(), memory.size() - at));
}

} // namespace dcu
