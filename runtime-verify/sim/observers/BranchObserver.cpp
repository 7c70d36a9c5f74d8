#include "runtime-verify/sim/observers/BranchObserver.h"

namespace dcu::sim {

void BranchObserver::waveStarted(const WaveId &wave, LaneMask) {
  waves[wave.index] = {};
  ++seen.totalWaves;
}

void BranchObserver::flaggedBranch(const WaveId &wave, LaneMask lanes, const Register &arms) {
  bool splits = false;
  if (!arms.isUniform())
    forEachLane(lanes,
                [&](unsigned lane) { splits |= arms.at(lane) != arms.at(firstLane(lanes)); });
  WaveState &state = waves[wave.index];
  state.isAnnounced = splits;
  if (!splits || std::exchange(state.hasSplit, true))
    return;
  ++seen.splitWaves;
  if (const std::pair here{wave.block, wave.index}; here < firstSplit) {
    firstSplit = here;
    seen.laneArms.assign(waveSize, -1);
    forEachLane(lanes,
                [&](unsigned lane) { seen.laneArms[lane] = static_cast<int>(arms.at(lane)); });
  }
}

void BranchObserver::branched(const WaveId &wave, llvm::ArrayRef<LaneMask> taken) {
  WaveState &state = waves[wave.index];
  state.shares.clear();
  if (!std::exchange(state.isAnnounced, false))
    return;
  unsigned lanes = 0;
  for (const LaneMask edge : taken)
    lanes += laneCount(edge);
  for (const LaneMask edge : taken)
    state.shares.push_back(lanes ? Whole * laneCount(edge) / lanes : Whole);
}

void BranchObserver::entered(const WaveId &wave, const Block &block, LaneMask) {
  const llvm::ArrayRef<uint32_t> shares = waves[wave.index].shares;
  const bool isInArm = block.arm >= 0 && block.arm < std::ssize(shares);
  issued += block.cost;
  issuedIfGrouped += block.cost * (isInArm ? shares[block.arm] : Whole);
}

void BranchObserver::add(const BranchObserver &other) {
  seen.splitWaves += other.seen.splitWaves;
  seen.totalWaves += other.seen.totalWaves;
  issued += other.issued;
  issuedIfGrouped += other.issuedIfGrouped;
  if (other.firstSplit < firstSplit) {
    firstSplit = other.firstSplit;
    seen.laneArms = other.seen.laneArms;
  }
}

DivergenceObservation BranchObserver::result() const {
  DivergenceObservation all = seen;
  if (issuedIfGrouped)
    all.slowdown = static_cast<double>(issued * Whole) / static_cast<double>(issuedIfGrouped);
  return all;
}

} // namespace dcu::sim
