#pragma once

// What happens before what. The host runs a timeline's events in order, and queues work that the
// device runs later: in order on each stream, and across streams where an event or the null stream
// ties them. A handle that is not known, and code that is not in view, are taken to order and to
// wait, so "may be running" is evidence and "is ordered" is no proof.

#include "analysis/model/Timeline.h"
#include "analysis/solver/Solver.h"

namespace dcu {

/// Events are named by their positions. `work` is that of a launch, a library call, an asynchronous
/// copy or the recording of an event; a `position` is a later one, or the timeline's end.
class Ordering {
public:
  /// `looseStreams` are taken not to wait for the null stream, whatever is known of them.
  Ordering(const Timeline &timeline, Solver &solver,
           llvm::ArrayRef<const Buffer *> looseStreams = {});

  /// The launches, library calls and copies that run, as those in a stream capture do not.
  llvm::ArrayRef<size_t> queuedWork() const { return queued; }
  /// Whether the host can reach `position`, where `also` holds, and `work` not have ended.
  bool mayBeRunningAt(size_t work, size_t position, Expr also = 1);
  /// The same for what the host does under `guard`, just before the event at `position`.
  bool mayBeRunningWhen(size_t work, size_t position, Expr guard);
  /// Whether what `position` queues starts only after `work` has ended.
  bool precedesOnDevice(size_t work, size_t position);
  /// Whether `work` can start, and no path waits for it.
  bool isNeverWaitedFor(size_t work);
  /// The last recording of `event` on the way to `position`, if that is sure.
  std::optional<size_t> recordingOf(Handle event, size_t position) const;
  /// Where the last kernel starts, if it may still be running at the end; else not valid.
  Place workLeftRunning();

private:
  /// One piece of work, followed up to `next`.
  struct Pending {
    size_t next = 0;
    /// It was started, and no wait for it was passed.
    Expr running;
    Expr device;
    /// What comes after it on the device.
    llvm::SmallVector<Handle, 2> streams;
    llvm::SmallVector<Handle, 2> events;
    llvm::ArrayRef<const Buffer *> looseStreams;

    bool isBlocking(Handle stream) const;
    bool precedes(Handle stream) const;
    bool precedesEvent(Handle event) const;
    bool isWaitedForBy(const HostEvent &event) const;
    void pass(const HostEvent &event);
  };

  const Pending &follow(size_t work, size_t position);

  llvm::ArrayRef<HostEvent> events;
  Solver &solver;
  llvm::ArrayRef<const Buffer *> looseStreams;
  std::vector<size_t> queued;
  llvm::DenseMap<size_t, Pending> followed;
};

} // namespace dcu
