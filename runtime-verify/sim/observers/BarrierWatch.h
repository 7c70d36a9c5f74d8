#pragma once

#include "runtime-verify/sim/observers/FaultLog.h"

namespace dcu::sim {

/// Finds a thread that misses a barrier and waits at another. One that just ends does no harm by
/// that: the hardware stops counting it.
class BarrierWatch {
public:
  explicit BarrierWatch(const Launch &launch)
      : waveSize(launch.waveSize), waves(launch.wavesPerBlock()) {}

  void blockStarted() { llvm::fill(waves, Wave()); }
  void arrived(const WaveId &wave, const Block &barrier, LaneMask lanes);
  void released(uint64_t block, FaultLog &log);

private:
  struct Wave {
    /// Where it waits now.
    const Block *barrier = nullptr;
    LaneMask waiting = 0;
    /// The lanes that have missed a barrier, and the latest that added to them.
    LaneMask absent = 0;
    LineId missed = 0;
  };

  unsigned waveSize;
  std::vector<Wave> waves;
};

} // namespace dcu::sim
