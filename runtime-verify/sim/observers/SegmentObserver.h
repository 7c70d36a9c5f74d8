#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

namespace dcu::sim {

/// Counts the aligned segments of global memory that a wave touches in the flagged access, and
/// how few would hold the same bytes.
class SegmentObserver final : public CopiedObserver<SegmentObserver> {
public:
  /// A cache line of the gfx9 family.
  static constexpr uint64_t SegmentBytes = 64;

  SegmentObserver() = default;

  void flaggedAccess(const WaveId &wave, const FlaggedAccess &access) override;
  void add(const SegmentObserver &other);

  Observation result() const;

private:
  uint64_t requests = 0;
  uint64_t segments = 0;
  uint64_t fewestSegments = 0;
};

} // namespace dcu::sim
