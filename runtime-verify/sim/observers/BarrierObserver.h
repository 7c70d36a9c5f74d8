#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

#include <map>

namespace dcu::sim {

/// Finds the blocks in which the flagged barrier opens without all of their threads.
class BarrierObserver final : public CopiedObserver<BarrierObserver> {
public:
  explicit BarrierObserver(const Launch &launch)
      : threadsPerBlock(launch.threadsPerBlock()), waveSize(launch.waveSize),
        wavesPerBlock(launch.wavesPerBlock()) {}

  void blockStarted() override;
  void flaggedCall(const WaveId &wave, LaneMask lanes, uint64_t copy) override;
  void barrierReleased(uint64_t block) override;
  void add(const BarrierObserver &other);

  Observation result() const;

private:
  struct Example {
    uint64_t block = UINT64_MAX;
    int64_t arrived = 0;
    int64_t firstMissing = 0;
  };

  unsigned threadsPerBlock;
  unsigned waveSize;
  unsigned wavesPerBlock;
  /// Each wave's lanes that wait at each inlined copy of the barrier.
  std::map<uint64_t, std::vector<LaneMask>> waiting;
  bool blockIsCounted = false;

  bool reached = false;
  int64_t blocks = 0;
  int64_t divergentBlocks = 0;
  Example first;
};

} // namespace dcu::sim
