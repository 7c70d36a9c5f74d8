#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

#include <atomic>

namespace dcu::sim {

/// Records which elements of one buffer the kernel touches.
class CoverageObserver final : public CopiedObserver<CoverageObserver> {
public:
  CoverageObserver(const Launch &launch, int buffer, uint64_t elementBytes);

  void accessed(const WaveId &wave, const Access &access) override;
  void add(const CoverageObserver &) {}

  CoverageObservation result() const;

private:
  /// A bit an element.
  using Bits = std::vector<std::atomic<uint64_t>>;

  int buffer;
  uint64_t elementBytes;
  uint64_t elements;
  /// All forks share these, which can be large.
  std::shared_ptr<Bits> read, written;
};

} // namespace dcu::sim
