#pragma once

#include "runtime-verify/sim/observers/AddressWatch.h"
#include "runtime-verify/sim/observers/BarrierWatch.h"
#include "runtime-verify/sim/observers/HistoryWatch.h"

namespace dcu::sim {

/// Watches every operation for every kind of fault, and keeps what the kernel prints. It needs a
/// run on one host thread.
class FaultObserver final : public CopiedObserver<FaultObserver> {
public:
  explicit FaultObserver(const Launch &launch)
      : addresses(launch), barriers(launch), history(launch) {}

  void programStarted(const Program &started) override;
  void blockStarted() override;
  void entered(const WaveId &wave, const Block &block, LaneMask lanes) override;
  void accessed(const WaveId &wave, const Access &access) override;
  void shuffledIdleLane(const WaveId &wave, LineId line, unsigned lane, unsigned source) override;
  void printed(llvm::ArrayRef<uint64_t> arguments) override;
  void barrierReleased(uint64_t block) override;
  void add(const FaultObserver &other);

  /// Its places have the files' names without their folders.
  RunObservation result() const;
  /// By buffer: the end of the farthest access past it.
  const std::map<int, int64_t> &reach() const { return farthest; }

private:
  const Program *program = nullptr;
  AddressWatch addresses;
  BarrierWatch barriers;
  HistoryWatch history;
  FaultLog log;
  std::string output;
  std::map<int, int64_t> farthest;
};

} // namespace dcu::sim
