#pragma once

#include "analysis/model/Timeline.h"

#include "llvm/ADT/MapVector.h"

namespace dcu {

/// One way in which an event, or the host between two events, uses a buffer.
struct BufferUse {
  size_t position = 0;
  const Site *site = nullptr;
  Expr guard;
  /// Null for the host's own use.
  const HostEvent *event = nullptr;
  /// Set if a kernel makes it.
  const Access *access = nullptr;
  bool isWrite = false;
  /// In bytes. They do not exist if they are not known.
  Expr offset;
  Expr bytes;
};

using BufferUses = llvm::MapVector<const Buffer *, std::vector<BufferUse>>;

/// The uses that are in view, in the order of the timeline. A kernel's accesses that differ only
/// in their place are one.
BufferUses usesIn(const Timeline &timeline);

/// Whether it goes to a library that works on its caller's memory, or to a copy or a fill.
bool isLentToLibrary(const HostUse &use);

/// The first position from which code that is not in view may have written or freed `buffer`.
size_t firstUnseenUse(const Timeline &timeline, const Buffer &buffer);

/// Whether `condition` is only about sizes and options that have names. Another may stand for
/// "each stream in turn" or "unless there was an error".
bool isDeliberate(Expr condition);

/// A loop of the host that only its own test ends. Its events stand once, for round `counter`, and
/// have its extent as their `start` and `end`.
struct CountedLoop {
  Expr counter;
  size_t start = 0;
  size_t end = 0;

  /// Empty unless the innermost loop around `event` is one, and the program goes on after `event`.
  static std::optional<CountedLoop> around(const HostEvent &event);
  /// Whether what happens under `guard` is inside it.
  bool holds(Expr guard) const;
  /// `guard` in that round. False if it rests on what an earlier round may have changed.
  Expr inRound(Expr guard, int64_t round) const;
};

} // namespace dcu
