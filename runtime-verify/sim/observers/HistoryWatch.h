#pragma once

#include "runtime-verify/sim/observers/FaultLog.h"
#include "runtime-verify/sim/observers/Shadow.h"

namespace dcu::sim {

/// Finds races, and reads of what was never written, from what each location last saw. The lanes
/// of one wave are in lockstep, so they race only within one store. Blocks must come one by one.
class HistoryWatch {
public:
  explicit HistoryWatch(const Launch &launch) : launch(&launch) {}

  void programStarted(const Program &program);
  void blockStarted() { blockStart = ++interval; }
  void barrierReleased() { ++interval; }
  void accessed(const WaveId &wave, const Access &access, FaultLog &log);

private:
  struct History {
    Shadow shadow;
    bool startsUnwritten = false;
    bool wasWritten = false;
  };
  class Visit;

  const Launch *launch;
  const Region *firstRegion = nullptr;
  bool ordersBlocks = false;
  std::vector<History> histories;
  uint32_t interval = 0;
  uint32_t blockStart = 0;
};

} // namespace dcu::sim
