// `stream-race`: two streams, or the host and a stream, use a buffer with no order between them.

#include "analysis/timeline/Ordering.h"
#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "stream-race";
/// The later uses of its buffer that one use is compared with.
constexpr size_t MaxPartners = 48;

std::string actorOf(const BufferUse &use) {
  if (!use.event)
    return "the host";
  if (use.event->launch)
    return "'" + use.event->launch->kernelName + "'";
  return use.event->transfer->source.buffer || !use.isWrite ? "a copy" : "a copy or a fill";
}

/// For the first thread of a kernel, and in the first round of each loop that `other` is not in.
Expr atStart(Expr expr, Expr other) {
  Substitution first;
  for (const Expr symbol : symbolsIn(expr, trait::Varying | trait::HostCounter))
    if (!symbol.has(trait::Unreadable) && (symbol.has(trait::Varying) || !mentions(other, symbol)))
      first.bind(symbol, 0);
  return first(expr);
}

class StreamCheck {
public:
  StreamCheck(CheckContext &context, const Timeline &timeline)
      : context(context), events(timeline.events), ordering(timeline, context.solver) {}

  void checkBuffer(const Buffer &buffer, llvm::ArrayRef<BufferUse> uses) {
    for (const auto [index, earlier] : llvm::enumerate(uses)) {
      if (!earlier.event || !(isQueued(earlier.position) || isStaged(earlier)) ||
          !earlier.event->stream.isKnown)
        continue;
      for (const BufferUse &later : uses.drop_front(index + 1).take_front(MaxPartners))
        if (later.event != earlier.event && (earlier.isWrite || later.isWrite) &&
            !(isAtomic(earlier) && isAtomic(later)) && areUnordered(earlier, later) &&
            overlap(earlier, later))
          return report(buffer, earlier, later);
      for (const BufferUse &next : uses.take_front(index).take_back(MaxPartners))
        if (racesInNextRound(earlier, next))
          return report(buffer, earlier, next);
    }
  }

  /// PyTorch queues its own work on its current stream, which need not be the null one.
  void checkTensors() {
    const auto waits = [](const HostEvent &event) { return event.waitsOnPurpose(); };
    for (const auto [position, event] : llvm::enumerate(events)) {
      if (!event.launch || !(event.stream.isNull() || isOnLooseStream(position)) ||
          (llvm::any_of(events.take_front(position), waits) &&
           llvm::any_of(events.drop_front(position), waits)))
        continue;
      std::string tensor;
      event.launch->forEachArgument([&](const Argument &argument, const std::string &) {
        if (tensor.empty() && argument.buffer && argument.buffer->isTensor)
          tensor = nameIn(*event.launch, *argument.buffer);
      });
      if (tensor.empty())
        continue;
      Finding finding = findingAt(*event.site, *event.launch);
      finding.message = formatv(event.stream.isNull()
                                    ? "'{0}' is launched on the null stream, with a tensor as '{1}'"
                                    : "'{0}' is launched on a new stream, with a tensor as '{1}'",
                                event.launch->kernelName, tensor);
      finding.explanation = "PyTorch fills and reads tensors on its current stream; when that is "
                            "another, nothing orders the two";
      finding.advice = "launch on at::cuda::getCurrentCUDAStream()";
      context.report(Name, std::move(finding));
    }
  }

private:
  static bool isAtomic(const BufferUse &use) {
    return use.access && (use.access->isAtomic || use.access->isVolatile);
  }
  bool isQueued(size_t position) const {
    return llvm::binary_search(ordering.queuedWork(), position);
  }

  /// Whether the event is on a stream that was made here, and that nothing has waited before.
  bool isOnLooseStream(size_t position) const {
    const Handle stream = events[position].stream;
    const llvm::ArrayRef<HostEvent> before = events.take_front(position);
    return stream.isKnown &&
           llvm::any_of(before,
                        [&](const HostEvent &event) { return event.buffer == stream.object; }) &&
           llvm::none_of(before, [](const HostEvent &event) {
             return event.waitsOnPurpose() || event.kind == HostEvent::Kind::StreamWaitsForEvent;
           });
  }

  /// NVIDIA's asynchronous copy from pageable memory may return once it has staged the data.
  bool isStaged(const BufferUse &use) const {
    return context.program.target.vendor == Target::Vendor::Nvidia && use.isWrite &&
           use.event->kind == HostEvent::Kind::BlockingCopy && !use.event->callee.empty() &&
           use.event->transfer->destination.buffer->kind == Buffer::Kind::Device &&
           llvm::none_of(events, [](const HostEvent &event) {
             return event.kind == HostEvent::Kind::BeginCapture;
           });
  }

  /// Whether `host`, which comes first in a loop that never waits, meets the last round's `work`.
  bool racesInNextRound(const BufferUse &work, const BufferUse &host) {
    const std::optional<CountedLoop> loop =
        host.event || !(work.isWrite || host.isWrite) || isAtomic(work)
            ? std::nullopt
            : CountedLoop::around(*work.event);
    if (!loop || !loop->holds(host.guard) || !overlap(work, host) || loop->holds(work.offset) ||
        loop->holds(host.offset))
      return false;
    const auto mayWait = [](const HostEvent &event) {
      return event.waitsOnPurpose() || event.waitsOnTheSide() ||
             event.kind == HostEvent::Kind::Opaque;
    };
    return llvm::none_of(events.slice(loop->start, loop->end - loop->start), mayWait) &&
           context.solver.solve(loop->inRound(work.guard, 0) && loop->inRound(host.guard, 1));
  }

  bool areUnordered(const BufferUse &earlier, const BufferUse &later) {
    if (!later.event)
      return !isAtomic(earlier) &&
             ordering.mayBeRunningWhen(earlier.position, later.position, later.guard);
    const bool runs = isQueued(later.position) || later.event->waitsOnTheSide();
    return runs && !earlier.event->stream.mayBe(later.event->stream) &&
           earlier.event->device == later.event->device &&
           !ordering.precedesOnDevice(earlier.position, later.position) &&
           ordering.mayBeRunningAt(earlier.position, later.position);
  }

  /// Streams mostly work on parts of their own, so only a use that starts inside the other counts.
  bool overlap(const BufferUse &a, const BufferUse &b) const {
    if (!a.offset.exists() || !b.offset.exists() || (a.offset + b.offset).has(trait::Unreadable))
      return false;
    const auto startsInside = [&](const BufferUse &inner, const BufferUse &outer) {
      const Expr ahead = atStart(inner.offset, outer.offset) - atStart(outer.offset, inner.offset);
      return ahead.is(0) || (!outer.access && (ahead >= 0 && ahead < outer.bytes).is(1));
    };
    return (startsInside(a, b) || startsInside(b, a)) && startsAtFirstThread(a) &&
           startsAtFirstThread(b);
  }

  bool startsAtFirstThread(const BufferUse &use) const {
    if (!use.access)
      return true;
    const llvm::ArrayRef<Scenario> scenarios = context.viewOf(*use.event->launch).scenarios();
    return !scenarios.empty() &&
           scenarios.front()(atStart(guardForSomeData(use.access->guard), 0)).is(1);
  }

  void report(const Buffer &buffer, const BufferUse &earlier, const BufferUse &later) {
    const auto verb = [](const BufferUse &use) { return use.isWrite ? "writes" : "reads"; };
    Finding finding = findingAt(*later.site);
    finding.confidence = Confidence::Proven;
    if (later.event && later.event->launch)
      noteLaunch(finding, *later.event->launch);
    finding.message =
        formatv("{0} {1} {2} while {3} may still {4} it", actorOf(later), verb(later),
                quotedName(buffer), actorOf(earlier), earlier.isWrite ? "write" : "read");
    finding.explanation =
        later.event
            ? "they are on different streams, and neither waits for the other"
            : "the call that started that work returned at once, and nothing has waited for it";
    finding.advice = later.event ? "use one stream, or record an event after the first and make "
                                   "the second stream wait for it"
                                 : "wait for the stream first";
    finding.notes.insert(finding.notes.begin(), {*earlier.site->place, "started here"});
    if (const std::optional<int64_t> start = atStart(later.offset, 0).constant())
      finding.witness = {{"first_byte", *start}};
    context.report(Name, std::move(finding));
  }

  CheckContext &context;
  llvm::ArrayRef<HostEvent> events;
  Ordering ordering;
};

} // namespace

void checkStreamRace(CheckContext &context) {
  for (const Timeline &timeline : context.program.timelines) {
    StreamCheck check(context, timeline);
    check.checkTensors();
    const bool hasStreams = llvm::any_of(timeline.events, [](const HostEvent &event) {
      return (event.startsWork() || event.transfer) && event.stream.object;
    });
    if (!hasStreams && timeline.uses.empty())
      continue;
    llvm::DenseSet<const Buffer *> ofRuntime;
    for (const HostEvent &event : timeline.events)
      ofRuntime.insert(event.buffer);
    // Thrust's vectors wait by themselves when the host uses them.
    for (const auto &[buffer, uses] : usesIn(timeline))
      if (!buffer->isInterchanged && !buffer->isEither && !buffer->origin &&
          (buffer->kind != Buffer::Kind::Managed || ofRuntime.contains(buffer)))
        check.checkBuffer(*buffer, uses);
  }
}

} // namespace dcu
