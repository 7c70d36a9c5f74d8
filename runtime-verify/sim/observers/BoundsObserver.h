#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

namespace dcu::sim {

/// Counts the threads in which the flagged access leaves its object.
class BoundsObserver final : public CopiedObserver<BoundsObserver> {
public:
  /// A helper may be handed other buffers too; with a `buffer` other than -1, those do not count.
  BoundsObserver(const Launch &launch, int buffer)
      : buffer(buffer), counted(launch.wavesPerBlock()) {}

  void waveStarted(const WaveId &wave, LaneMask) override { counted[wave.index] = 0; }
  void flaggedAccess(const WaveId &wave, const FlaggedAccess &access) override;
  void add(const BoundsObserver &other);

  OverrunObservation result() const { return seen; }

private:
  bool allStayInside(const FlaggedAccess &access) const;
  void addOverrun(const OverrunObservation &more);

  int buffer;
  MaskOps masks = maskOps();
  /// For each wave of the current block.
  std::vector<LaneMask> counted;
  OverrunObservation seen;
  bool overran = false;
};

} // namespace dcu::sim
