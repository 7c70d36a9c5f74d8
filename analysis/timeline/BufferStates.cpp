#include "analysis/timeline/BufferStates.h"

namespace dcu {

using Kind = HostEvent::Kind;

bool allocatesForDevice(const HostEvent &event) {
  return event.kind == Kind::Allocate &&
         (event.callee.starts_with("hip") || event.callee.starts_with("cu") ||
          event.callee.starts_with("roc"));
}

BufferStates::BufferStates(const Timeline &timeline) : events(timeline.events) {
  for (const auto [position, event] : llvm::enumerate(events))
    if (event.buffer &&
        (event.kind == Kind::Allocate || event.kind == Kind::Register || event.frees()))
      changes[event.buffer].push_back(position);
    else if (event.kind == Kind::WaitForDevice && event.callee.ends_with("Reset"))
      resets.push_back(position);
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
  if (!state.allocation || !allocatesForDevice(*state.allocation))
    return state;
  for (const size_t reset : resets) {
    const HostEvent &event = events[reset];
    if (&event < state.allocation || reset >= position || event.device != state.allocation->device)
      continue;
    state.isFreed = state.isFreed || event.guard;
    state.release = state.release ? state.release : &event;
  }
  return state;
}

} // namespace dcu
