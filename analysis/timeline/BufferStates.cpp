#include "analysis/timeline/BufferStates.h"

namespace dcu {

using Kind = HostEvent::Kind;

bool allocatesForDevice(const HostEvent &event) {
  return event.kind == Kind::Allocate &&
         (event.callee.starts_with("hip") || event.callee.starts_with("cu") ||
          event.callee.starts_with("roc"));
}

bool resetsDevice(const HostEvent &event) {
  return event.kind == Kind::WaitForDevice &&
         (event.callee.ends_with("Reset") || event.callee == "cuCtxDestroy");
}

std::string releaserFor(llvm::StringRef allocator, Buffer::Kind kind) {
  allocator.consume_back("_v2");
  const std::string prefix = allocator.starts_with("cuda") ? "cuda"
                             : allocator.starts_with("cu") ? "cu"
                                                           : "hip";
  if (!allocator.starts_with(prefix) && !allocator.starts_with("roc"))
    return allocator.consume_front("new") ? "delete" + allocator.str() : "free";
  const std::string ofMemory = prefix == "cu" ? "cuMem" : prefix;
  switch (kind) {
  case Buffer::Kind::Unseen:
    break;
  case Buffer::Kind::Stream:
  case Buffer::Kind::NonBlockingStream:
    return prefix + "StreamDestroy";
  case Buffer::Kind::Event:
    return prefix + "EventDestroy";
  case Buffer::Kind::Pinned:
    return prefix == "hip" ? "hipHostFree" : ofMemory + "FreeHost";
  default:
    return ofMemory + "Free";
  }
  if (allocator.ends_with("Array"))
    return prefix + (allocator.contains("Mipmapped") ? "FreeMipmappedArray" : "FreeArray");
  if (allocator.contains("GraphInstantiate"))
    return prefix + "GraphExecDestroy";
  if (allocator.contains("fftPlan"))
    return prefix + "fftDestroy";
  const bool isCapital = allocator.contains("Create");
  const auto [library, rest] = allocator.split(isCapital ? "Create" : "create");
  return library.str() + (isCapital ? "Destroy" : "destroy") + rest.str();
}

BufferStates::BufferStates(const Timeline &timeline) : events(timeline.events) {
  for (const auto [position, event] : llvm::enumerate(events))
    if (event.buffer &&
        (event.kind == Kind::Allocate || event.kind == Kind::Register || event.frees()))
      changes[event.buffer].push_back(position);
    else if (resetsDevice(event))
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
    } else if (!event.callee.empty()) {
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
