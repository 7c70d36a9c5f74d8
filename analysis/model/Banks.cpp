#include "analysis/model/Banks.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace dcu {
namespace {

constexpr int64_t WordBytes = 4;
constexpr int64_t WidestAccess = 16;

/// Lanes are served in phases, each of as many bytes as the banks hold.
int64_t phaseOf(const Target &target, int64_t lane, int64_t bytes, bool isWrite) {
  // gfx9 pairs four lanes with four of the other 16: 0-3 with 20-23, and 4-7 with 16-19.
  if (bytes == WidestAccess && !isWrite && target.wavefront == 64 && target.banks == 32)
    return lane / 32 * 4 + ((lane % 16 / 4) ^ (lane / 16 % 2));
  return lane / (target.banks * WordBytes / std::max(bytes, WordBytes));
}

} // namespace

unsigned conflictDegree(const Target &target, LaneOffsets offsets, int64_t bytes, bool isWrite) {
  bytes = std::min(bytes, WidestAccess);
  llvm::SmallDenseSet<std::pair<int64_t, int64_t>, 128> words;
  llvm::SmallDenseMap<std::pair<int64_t, int64_t>, unsigned, 128> loads;
  unsigned degree = 0;
  for (const auto [lane, offset] : llvm::enumerate(offsets)) {
    const int64_t phase = phaseOf(target, static_cast<int64_t>(lane), bytes, isWrite);
    for (int64_t byte = 0; offset && byte < bytes; byte += WordBytes)
      if (const int64_t word = (*offset + byte) / WordBytes; words.insert({phase, word}).second)
        degree = std::max(degree, ++loads[{phase, word % target.banks}]);
  }
  return degree;
}

} // namespace dcu
