#pragma once

#include "analysis/model/Target.h"
#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

namespace dcu::sim {

/// Finds the most turns that one bank of shared memory takes to serve a wave in the flagged access.
class BankObserver final : public CopiedObserver<BankObserver> {
public:
  BankObserver(Target target, bool writes) : target(std::move(target)), writes(writes) {}

  void flaggedAccess(const WaveId &wave, const FlaggedAccess &access) override;
  void add(const BankObserver &other) { degree = std::max(degree, other.degree); }

  Observation result() const;

private:
  Target target;
  bool writes;
  unsigned degree = 0;
};

} // namespace dcu::sim
