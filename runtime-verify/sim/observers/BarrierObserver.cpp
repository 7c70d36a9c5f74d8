#include "runtime-verify/sim/observers/BarrierObserver.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu::sim {

void BarrierObserver::blockStarted() {
  waiting.clear();
  blockIsCounted = false;
  ++blocks;
}

void BarrierObserver::flaggedCall(const WaveId &wave, LaneMask lanes, uint64_t copy) {
  waiting.try_emplace(copy, wavesPerBlock).first->second[wave.index] |= lanes;
  reached = true;
}

void BarrierObserver::barrierReleased(uint64_t block) {
  for (const auto &[copy, waves] : waiting) {
    Example here{.block = block};
    for (const LaneMask lanes : waves)
      here.arrived += laneCount(lanes);
    if (here.arrived == threadsPerBlock || std::exchange(blockIsCounted, true))
      continue;
    while (waves[here.firstMissing / waveSize] >> here.firstMissing % waveSize & 1)
      ++here.firstMissing;
    ++divergentBlocks;
    first = block < first.block ? here : first;
  }
  waiting.clear();
}

void BarrierObserver::add(const BarrierObserver &other) {
  reached |= other.reached;
  blocks += other.blocks;
  divergentBlocks += other.divergentBlocks;
  first = other.first.block < first.block ? other.first : first;
}

Observation BarrierObserver::result() const {
  Observation seen{.evidence = {{"divergent_blocks", divergentBlocks}, {"total_blocks", blocks}}};
  if (!divergentBlocks) {
    seen.result = HazardObservation{false, reached ? "the whole block reached the barrier each time"
                                                   : "no thread reached the barrier"};
    return seen;
  }
  seen.result = HazardObservation{
      true, llvm::formatv("in block {0}, {1} of {2} threads reached the barrier, and thread {3} is "
                          "the first that did not",
                          first.block, first.arrived, threadsPerBlock, first.firstMissing)};
  seen.evidence.insert(seen.evidence.end(), {{"first_block", static_cast<int64_t>(first.block)},
                                             {"threads_arrived", first.arrived},
                                             {"threads_missing", threadsPerBlock - first.arrived},
                                             {"first_missing_thread", first.firstMissing}});
  return seen;
}

} // namespace dcu::sim
