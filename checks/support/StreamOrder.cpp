#include "checks/support/StreamOrder.h"

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

bool isBlocking(Handle stream) {
  return !stream.object || stream.object->kind != Buffer::Kind::NonBlockingStream;
}

/// Whether `condition` is only about sizes and options that have names. Another may stand for
/// "each stream in turn" or "unless there was an error".
bool isDeliberate(Expr condition) {
  return !condition.has(trait::Unreadable | trait::HostCounter) &&
         llvm::none_of(inputsIn(condition),
                       [](Expr input) { return input.symbol()->name.empty(); });
}

} // namespace

PendingWork::PendingWork(const Timeline &timeline, size_t position)
    : timeline(timeline), next(position + 1), started(timeline.events[position].guard),
      running(started), streams{timeline.events[position].stream} {
  if (timeline.events[position].kind == Kind::RecordEvent)
    events.push_back(timeline.events[position].event);
}

bool PendingWork::precedes(Handle stream) const {
  // The null stream and blocking streams wait for each other.
  return llvm::any_of(streams, [&](Handle ordered) {
    return ordered.mayBe(stream) || (ordered.isNull() && isBlocking(stream)) ||
           (stream.isNull() && isBlocking(ordered));
  });
}

bool PendingWork::isWaitedForBy(const HostEvent &event) const {
  switch (event.kind) {
  case Kind::WaitForDevice:
  case Kind::Opaque:
    return true;
  case Kind::WaitForStream:
    return precedes(event.stream);
  case Kind::WaitForEvent:
    return llvm::any_of(events, [&](Handle recorded) { return recorded.mayBe(event.event); });
  default:
    return false;
  }
}

void PendingWork::advanceTo(size_t end) {
  for (; next < end && !running.is(0); ++next) {
    const HostEvent &event = timeline.events[next];
    if ((running && event.guard).is(0))
      continue;
    if (isWaitedForBy(event)) {
      const Expr also = assuming(running, event.guard);
      running = isDeliberate(also) ? running && !also : Expr(0);
    }
    const bool isQueued =
        event.startsKernel() || event.kind == Kind::AsyncCopy || event.kind == Kind::RecordEvent;
    if (event.kind == Kind::RecordEvent && precedes(event.stream))
      events.push_back(event.event);
    const bool waitsOnDevice =
        event.kind == Kind::StreamWaitsForEvent &&
        llvm::any_of(events, [&](Handle recorded) { return recorded.mayBe(event.event); });
    if (waitsOnDevice || (isQueued && precedes(event.stream)))
      streams.push_back(event.stream);
  }
}

bool PendingWork::mayBeRunning(Solver &solver, Expr guard) const {
  // With no wait on any path, it takes no values to show that the work is not waited for.
  const Solution solution = solver.solve(running && guard);
  return solution || (running == started && !solution.isImpossible());
}

bool PendingWork::isNeverWaitedFor(Solver &solver) const {
  return running == started && !solver.solve(running).isImpossible();
}

Place workLeftRunning(const Timeline &timeline, Solver &solver) {
  const auto events = llvm::reverse(timeline.events);
  const auto last =
      llvm::find_if(events, [](const HostEvent &event) { return event.startsKernel(); });
  const auto captures = [](const HostEvent &event) { return event.kind == Kind::BeginCapture; };
  if (last == events.end() || llvm::any_of(events, captures))
    return {};
  PendingWork pending(timeline, &*last - timeline.events.data());
  pending.advanceTo(timeline.events.size());
  return pending.isNeverWaitedFor(solver) ? *last->site->place : Place{};
}

} // namespace dcu
