#pragma once

#include "analysis/model/Timeline.h"

#include "llvm/ADT/DenseMap.h"

namespace dcu {

/// A buffer as the host finds it at one position.
struct BufferState {
  /// Pageable memory is pinned from where it is registered.
  Buffer::Kind kind = Buffer::Kind::Unseen;
  /// Null if it was allocated out of view.
  const HostEvent *allocation = nullptr;
  /// The condition under which it has been freed.
  Expr isFreed = 0;
  /// The last event that may have freed it: a release, or a reset of its device.
  const HostEvent *release = nullptr;
};

/// Whether the runtime or one of its libraries makes something here, and not the host's heap.
bool allocatesForDevice(const HostEvent &event);
/// Whether it ends all that was made on the device.
bool resetsDevice(const HostEvent &event);
/// The function that releases what `allocator` makes, which is a buffer of that `kind`.
std::string releaserFor(llvm::StringRef allocator, Buffer::Kind kind);

/// The lives of the buffers on one timeline. What code out of view does to them is not seen.
class BufferStates {
public:
  explicit BufferStates(const Timeline &timeline);

  /// Just before the event at `position`.
  BufferState stateAt(const Buffer &buffer, size_t position) const;

private:
  llvm::ArrayRef<HostEvent> events;
  /// The positions that allocate, register or free each.
  llvm::DenseMap<const Buffer *, llvm::SmallVector<size_t, 2>> changes;
  llvm::SmallVector<size_t, 2> resets;
};

} // namespace dcu
