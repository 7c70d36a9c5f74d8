#pragma once

#include "analysis/model/Timeline.h"
#include "analysis/solver/Solver.h"

namespace dcu {

/// Follows one piece of device work along a timeline: which streams and events come after it on
/// the device, and whether the host has waited for it. A handle that is not known, and code that
/// is not in view, are taken to wait.
class PendingWork {
public:
  /// `position` is a launch, an asynchronous copy or the recording of an event.
  PendingWork(const Timeline &timeline, size_t position);

  /// Takes in the events before `end`.
  void advanceTo(size_t end);
  /// Whether the host can be at a point with this guard, and the work not have ended.
  bool mayBeRunning(Solver &solver, Expr guard) const;
  /// Whether the work can start, and no path has waited for it.
  bool isNeverWaitedFor(Solver &solver) const;
  /// Whether what is put on `stream` now starts only after the work.
  bool precedes(Handle stream) const;

private:
  bool isWaitedForBy(const HostEvent &event) const;

  const Timeline &timeline;
  size_t next;
  Expr started;
  /// The work was started, and no wait for it was passed.
  Expr running;
  llvm::SmallVector<Handle, 2> streams;
  llvm::SmallVector<Handle, 2> events;
};

/// Where the function starts work that may still be running when it returns; not valid if it
/// starts none, or waits for it.
Place workLeftRunning(const Timeline &timeline, Solver &solver);

} // namespace dcu
