#pragma once

#include "runtime-verify/sim/machine/Launch.h"
#include "runtime-verify/sim/machine/Program.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace dcu::sim {

struct WaveId {
  /// The block's number, counted x first.
  uint64_t block = 0;
  /// Within the block, as is the thread of lane 0.
  unsigned index = 0;
  unsigned firstThread = 0;
};

/// The lanes of one instruction whose pointers came from one region.
struct Access {
  const Region &region;
  LaneMask inBounds;
  /// These lanes read zero and write nothing.
  LaneMask outOfBounds;
  const uint64_t *pointers;
  uint64_t regionStart;
  uint64_t bytes;
  bool reads;
  bool writes;
  bool isAtomic;
  /// What each lane stores, or null if the instruction is not a plain store.
  const uint64_t *stored;
  /// Where each lane copies from, or null if the instruction is not a copy.
  const uint8_t *const *copied;
  /// The region's bytes before the access. Not for a private one.
  const uint8_t *contents;
  uint64_t alignment;
  LineId line;

  int64_t offset(unsigned lane) const { return static_cast<int64_t>(pointers[lane] - regionStart); }
};

/// The access that the finding is about, as the source marks it just before it is made.
struct FlaggedAccess {
  struct Bounds {
    uint64_t start;
    uint64_t size;
  };

  LaneMask lanes;
  const uint64_t *pointers;
  uint64_t bytes;
  llvm::ArrayRef<Region> regions;
  /// The array that is subscripted, where the source names one.
  const Register &array;
  const Register &arrayBytes;

  const Region &region(unsigned lane) const {
    const uint64_t number = regionOf(pointers[lane]);
    return regions[number < regions.size() ? number : 0];
  }

  Bounds bounds(unsigned lane) const {
    if (array.at(lane))
      return {array.at(lane), arrayBytes.at(lane)};
    return {regionStart(regionOf(pointers[lane])), region(lane).size};
  }
};

/// Watches a run. Each host thread reports to its own `fork`, one whole block after another, so
/// events need no locks.
class Observer {
public:
  virtual ~Observer() = default;

  virtual std::unique_ptr<Observer> fork() const { return std::make_unique<Observer>(); }
  /// Adds what a `fork` of this observer saw.
  virtual void join(const Observer &) {}

  /// The program lives until the run ends.
  virtual void programStarted(const Program &) {}
  virtual void blockStarted() {}
  virtual void waveStarted(const WaveId &, LaneMask) {}
  virtual void entered(const WaveId &, const Block &, LaneMask) {}
  virtual void accessed(const WaveId &, const Access &) {}
  /// `lane` reads the value of `source`, which is not active.
  virtual void shuffledIdleLane(const WaveId &, LineId, unsigned /*lane*/, unsigned /*source*/) {}
  /// One thread's arguments of `printf`.
  virtual void printed(llvm::ArrayRef<uint64_t>) {}
  /// Every wave of the block has reached a barrier or ended.
  virtual void barrierReleased(uint64_t /*block*/) {}

  virtual void flaggedAccess(const WaveId &, const FlaggedAccess &) {}
  virtual void flaggedCall(const WaveId &, LaneMask, uint64_t /*copy*/) {}
  virtual void flaggedBranch(const WaveId &, LaneMask, const Register & /*arms*/) {}
  /// The lanes that take each edge out of a block that `isFlagged`.
  virtual void branched(const WaveId &, llvm::ArrayRef<LaneMask>) {}
};

/// An observer whose forks are copies, and which joins them with `Derived::add`.
template <typename Derived> class CopiedObserver : public Observer {
public:
  std::unique_ptr<Observer> fork() const override {
    return std::make_unique<Derived>(static_cast<const Derived &>(*this));
  }
  void join(const Observer &other) override {
    static_cast<Derived &>(*this).add(static_cast<const Derived &>(other));
  }

private:
  CopiedObserver() = default;
  friend Derived;
};

} // namespace dcu::sim
