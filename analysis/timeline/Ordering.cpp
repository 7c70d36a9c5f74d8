#include "analysis/timeline/Ordering.h"
#include "analysis/timeline/Uses.h"

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

} // namespace

bool Ordering::Pending::isBlocking(Handle stream) const {
  return !stream.object || (stream.object->kind != Buffer::Kind::NonBlockingStream &&
                            !llvm::is_contained(looseStreams, stream.object));
}

bool Ordering::Pending::precedes(Handle stream) const {
  // The null stream and blocking streams wait for each other.
  return llvm::any_of(streams, [&](Handle ordered) {
    return ordered.mayBe(stream) || (ordered.isNull() && isBlocking(stream)) ||
           (stream.isNull() && isBlocking(ordered));
  });
}

bool Ordering::Pending::precedesEvent(Handle event) const {
  return llvm::any_of(events, [&](Handle recorded) { return recorded.mayBe(event); });
}

bool Ordering::Pending::isWaitedForBy(const HostEvent &event) const {
  switch (event.kind) {
  case Kind::WaitForDevice:
    return !device.exists() || !event.device.exists() || !equal(device, event.device).is(0);
  case Kind::Free:
  case Kind::Unregister:
  case Kind::Opaque:
    return true;
  case Kind::WaitForStream:
  case Kind::BlockingCopy:
  case Kind::BlockingFill:
    return precedes(event.stream);
  case Kind::WaitForEvent:
    return precedesEvent(event.event);
  default:
    return false;
  }
}

void Ordering::Pending::pass(const HostEvent &event) {
  if (event.guard != running && (running && event.guard).is(0))
    return;
  if (isWaitedForBy(event)) {
    const Expr also = assuming(running, event.guard);
    running = isDeliberate(also) ? running && !also : Expr(0);
  }
  if (event.kind == Kind::RecordEvent && precedes(event.stream))
    events.push_back(event.event);
  const bool follows =
      event.kind == Kind::StreamWaitsForEvent
          ? precedesEvent(event.event)
          : (event.startsWork() || event.kind == Kind::RecordEvent) && precedes(event.stream);
  if (follows && !llvm::is_contained(streams, event.stream))
    streams.push_back(event.stream);
}

Ordering::Ordering(const Timeline &timeline, Solver &solver,
                   llvm::ArrayRef<const Buffer *> looseStreams)
    : events(timeline.events), solver(solver), looseStreams(looseStreams) {
  bool isCapturing = false;
  for (const auto [position, event] : llvm::enumerate(events)) {
    if (event.kind == Kind::BeginCapture || event.kind == Kind::EndCapture)
      isCapturing = event.kind == Kind::BeginCapture;
    if (!isCapturing && event.startsWork())
      queued.push_back(position);
  }
}

const Ordering::Pending &Ordering::follow(size_t work, size_t position) {
  Pending &pending = followed[work];
  if (pending.next == 0 || pending.next > position) {
    pending = {work + 1, events[work].guard, events[work].device, {events[work].stream},
               {},       looseStreams};
    if (events[work].kind == Kind::RecordEvent)
      pending.events.push_back(events[work].event);
  }
  for (; pending.next < position && !pending.running.is(0); ++pending.next)
    pending.pass(events[pending.next]);
  return pending;
}

bool Ordering::mayBeRunningAt(size_t work, size_t position, Expr also) {
  return mayBeRunningWhen(work, position,
                          also && (position < events.size() ? events[position].guard : 1));
}

bool Ordering::mayBeRunningWhen(size_t work, size_t position, Expr guard) {
  const Expr running = follow(work, position).running;
  const Solution solution = solver.solve(running && guard);
  // With no wait on any path, it takes no values to show that the work is not waited for.
  return solution || (running == events[work].guard && !solution.isImpossible());
}

bool Ordering::precedesOnDevice(size_t work, size_t position) {
  return follow(work, position).precedes(events[position].stream);
}

bool Ordering::isNeverWaitedFor(size_t work) {
  const Expr running = follow(work, events.size()).running;
  return running == events[work].guard && !solver.solve(running).isImpossible();
}

std::optional<size_t> Ordering::recordingOf(Handle event, size_t position) const {
  for (size_t before = position; event.object && before-- > 0;) {
    const HostEvent &earlier = events[before];
    if (earlier.kind == Kind::RecordEvent && earlier.event.mayBe(event) &&
        !(earlier.guard && events[position].guard).is(0))
      return earlier.event.isKnown ? std::optional(before) : std::nullopt;
  }
  return std::nullopt;
}

Place Ordering::workLeftRunning() {
  for (const size_t work : llvm::reverse(queued)) {
    const HostEvent &event = events[work];
    if (event.startsKernel())
      return isNeverWaitedFor(work) ? *(event.startedAt ? event.startedAt : event.site->place)
                                    : Place{};
  }
  return {};
}

} // namespace dcu
