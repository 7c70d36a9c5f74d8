#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

namespace dcu::sim {

/// Counts the waves that start, and the lanes in them that have a thread.
class LaneObserver final : public CopiedObserver<LaneObserver> {
public:
  LaneObserver() = default;

  void waveStarted(const WaveId &, LaneMask lanes) override {
    seen.threads += laneCount(lanes);
    ++seen.waves;
  }

  void add(const LaneObserver &other) {
    seen.threads += other.seen.threads;
    seen.waves += other.seen.waves;
  }

  LaneObservation result() const { return seen; }

private:
  LaneObservation seen;
};

} // namespace dcu::sim
