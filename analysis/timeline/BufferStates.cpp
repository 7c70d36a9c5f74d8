#include "analysis/timeline/BufferStates.h"

namespace dcu {

using Kind = HostEvent::Kind;

BufferStates::BufferStates(const Timeline &timeline) : events(timeline.events) {
  for (const auto [position, event] : llvm::enumerate(events))
    if (event.buffer &&
        (event.kind == Kind::Allocate || event.kind == Kind::Register || event.frees()))
      changes[event.buffer].push_back(position);
}

BufferState BufferStates::stateAt(const Buffer &buffer, size_t position) const {
  BufferState state{buffer.kind};
  for (const size_t change : changes.lookup(&buffer)) {
    const HostEvent &event = events[change];
    if (event.kind == Kind::Register) {
      state.kind = change < position ? Buffer::Kind::Pinned : Buffer::Kind::Pageable;
      if (change < position)
        continue;
    }
    if (change >= position)
      break;
    if (event.frees()) {
      state.isFreed = state.isFreed || (event.condition.exists() ? event.condition : event.guard);
      state.release = &event;
    } else {
      state.allocation = &event;
    }
  }
  return state;
}

} // namespace dcu
