#include "checks/support/UnusedResults.h"

#include "analysis/model/Launch.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace dcu {
namespace {

enum class Fate { Used, Unread, WrittenAgain };

/// What becomes of what the launch at `position` writes to `buffer`.
Fate fateOf(const Timeline &timeline, size_t position, const Buffer &buffer,
            llvm::ArrayRef<BufferUse> uses) {
  const HostEvent &event = timeline.events[position];
  const auto isSameKernel = [&](const BufferUse &use) {
    return use.access && event.launch && use.event->launch->kernelName == event.launch->kernelName;
  };
  const size_t unseen = firstUnseenUse(timeline, buffer);
  for (const BufferUse &use : uses) {
    if (use.position <= position || use.position >= unseen)
      continue;
    if (!use.isWrite || (use.access && use.access->accumulates))
      return Fate::Used;
    if (isSameKernel(use))
      return Fate::WrittenAgain;
  }
  return buffer.site && !buffer.isTensor && unseen > timeline.events.size() ? Fate::Unread
                                                                            : Fate::Used;
}

bool isTimed(const Timeline &timeline, size_t position) {
  const auto takesTime = [](const HostEvent &event) {
    return event.kind == HostEvent::Kind::ReadClock || event.kind == HostEvent::Kind::RecordEvent;
  };
  const llvm::ArrayRef<HostEvent> events = timeline.events;
  return llvm::any_of(events.take_front(position), takesTime) &&
         llvm::any_of(events.drop_front(position), takesTime);
}

} // namespace

bool isRunForItsTime(const Timeline &timeline, size_t position, const BufferUses &uses) {
  const HostEvent &event = timeline.events[position];
  if (!event.launch) {
    const Buffer *copy = event.transfer->destination.buffer;
    // The host's reads of pageable memory are not on the timeline.
    return uses.contains(copy) && copy->kind != Buffer::Kind::Pageable &&
           isTimed(timeline, position) &&
           fateOf(timeline, position, *copy, uses.find(copy)->second) == Fate::Unread;
  }
  const KernelRun &run = *event.launch->run;
  if (run.prints || !run.isComplete || !run.unresolvedAccesses.empty())
    return false;
  llvm::SmallPtrSet<const Buffer *, 4> results;
  for (const Access &access : run.accesses) {
    // An address that comes from the data can fault, whatever becomes of the results.
    if (access.offset.has(trait::Loaded))
      return false;
    if (access.isWrite && uses.contains(access.buffer) && !access.buffer->isShared())
      results.insert(access.buffer);
  }
  return !results.empty() && llvm::all_of(results, [&](const Buffer *buffer) {
    const Fate fate = fateOf(timeline, position, *buffer, uses.find(buffer)->second);
    return fate == Fate::WrittenAgain || (fate == Fate::Unread && isTimed(timeline, position));
  });
}

} // namespace dcu
