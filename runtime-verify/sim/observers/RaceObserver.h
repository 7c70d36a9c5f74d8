#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/sim/machine/Observer.h"

#include <optional>

namespace dcu::sim {

/// Finds another thread's access to the same shared memory as the flagged one, with no barrier
/// between, where at least one of the two writes. Two atomics do not race, nor do two stores of
/// the same value.
class RaceObserver final : public CopiedObserver<RaceObserver> {
public:
  RaceObserver(const Launch &launch, bool flaggedWrites, uint64_t elementBytes);

  void blockStarted() override { ++interval; }
  void barrierReleased(uint64_t) override { ++interval; }
  void flaggedAccess(const WaveId &wave, const FlaggedAccess &access) override;
  void accessed(const WaveId &wave, const Access &access) override;
  void add(const RaceObserver &other);

  Observation result() const;

private:
  /// One thread's access to one byte.
  struct Touch {
    uint16_t thread = 0;
    uint16_t wave = 0;
    /// The byte that was stored, or -1.
    int16_t value = -1;
    bool writes = false;
    bool isAtomic = false;
    bool isFlagged = false;
  };

  struct History {
    uint64_t interval = 0;
    std::vector<Touch> touches;
  };

  /// The bytes that a thread's latest mark announced.
  struct Announced {
    uint64_t interval = 0;
    uint64_t start = 0;
    uint64_t bytes = 0;
  };

  struct Race {
    uint64_t block;
    Touch flagged, other;
    std::string array;
    int64_t index;

    bool isInOneWave() const { return flagged.wave == other.wave; }
    auto rank() const { return std::pair(isInOneWave(), block); }
  };

  void touch(const Touch &now, uint64_t block, const Region &region, uint64_t offset);
  void report(const Race &race);

  bool flaggedWrites;
  uint64_t elementBytes;
  /// Numbers the stretches between barriers, so that nothing has to be cleared.
  uint64_t interval = 0;
  std::vector<History> bytes;
  std::vector<Announced> announced;
  bool reached = false;
  std::optional<Race> best;
};

} // namespace dcu::sim
