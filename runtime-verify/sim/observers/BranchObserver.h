#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

#include "llvm/ADT/SmallVector.h"

namespace dcu::sim {

/// Counts the waves that the flagged branch splits, and the instructions that this costs.
///
/// A wave issues an arm's instructions however few lanes take it. With lanes grouped by arm, an
/// arm that a quarter of the lanes take would be issued by a quarter of the waves; the slowdown
/// compares the launch's instructions with that count.
class BranchObserver final : public CopiedObserver<BranchObserver> {
public:
  explicit BranchObserver(const Launch &launch)
      : waveSize(launch.waveSize), waves(launch.wavesPerBlock()) {}

  void waveStarted(const WaveId &wave, LaneMask lanes) override;
  void flaggedBranch(const WaveId &wave, LaneMask lanes, const Register &arms) override;
  void branched(const WaveId &wave, llvm::ArrayRef<LaneMask> taken) override;
  void entered(const WaveId &wave, const Block &block, LaneMask lanes) override;
  void add(const BranchObserver &other);

  DivergenceObservation result() const;

private:
  struct WaveState {
    bool hasSplit = false;
    /// The branch that comes next was marked in this wave.
    bool isAnnounced = false;
    /// The part of the lanes that took each edge, in `Whole`s; empty if the wave did not split.
    llvm::SmallVector<uint32_t, 4> shares;
  };

  /// Counts are integers, so that their sum does not depend on which thread ran which block.
  static constexpr uint64_t Whole = 1 << 16;

  unsigned waveSize;
  std::vector<WaveState> waves;
  DivergenceObservation seen;
  /// The block and the wave of `seen.laneArms`.
  std::pair<uint64_t, unsigned> firstSplit{UINT64_MAX, 0};
  uint64_t issued = 0;
  uint64_t issuedIfGrouped = 0;
};

} // namespace dcu::sim
