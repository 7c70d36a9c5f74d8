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

/// The uses that are in view, in the order of the timeline. A kernel's accesses that differ only
/// in their place are one.
llvm::MapVector<const Buffer *, std::vector<BufferUse>> usesIn(const Timeline &timeline);

/// The first position from which code that is not in view may have written or freed `buffer`.
size_t firstUnseenUse(const Timeline &timeline, const Buffer &buffer);

/// Whether `condition` is only about sizes and options that have names. Another may stand for
/// "each stream in turn" or "unless there was an error".
bool isDeliberate(Expr condition);

} // namespace dcu
