#pragma once

#include "runtime-verify/sim/observers/FaultLog.h"

namespace dcu::sim {

/// Finds accesses that leave their object, or that are off their type's alignment.
class AddressWatch {
public:
  explicit AddressWatch(const Launch &launch) : waves(launch.wavesPerBlock()) {}

  void blockStarted() { counted.clear(); }
  void accessed(const WaveId &wave, const Access &access, FaultLog &log);

private:
  void noteOverrun(const WaveId &wave, const Access &access, FaultLog &log);

  unsigned waves;
  /// The threads of this block that have been counted for each overrun.
  std::map<const Fault *, std::vector<LaneMask>> counted;
};

} // namespace dcu::sim
