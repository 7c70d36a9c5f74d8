// `stream-race`: two streams, or the host and a stream, use a buffer with no order between them.

#include "analysis/timeline/Ordering.h"
#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "stream-race";
constexpr llvm::StringLiteral IfNonBlocking =
    "if the caller's stream is non-blocking, nothing orders the two";
/// The later uses of its buffer that one use is compared with.
constexpr size_t MaxPartners = 48;

std::string actorOf(const BufferUse &use) {
  if (!use.event)
    return "the host";
  if (use.event->launch)
    return "'" + use.event->launch->kernelName + "'";
  if (!use.event->transfer)
    return "'" + use.event->callee + "'";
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

bool isGivenStream(const HostEvent &event) {
  return event.kind == HostEvent::Kind::Allocate && event.buffer->isCallers();
}

/// The streams that code out of view gives the function to work on. They may be non-blocking. One
/// that it only finds, as in a field, is taken to be of the kind that the file makes.
std::vector<const Buffer *> callersStreamsOf(const Timeline &timeline, bool makesBlocking) {
  llvm::SmallSetVector<const Buffer *, 2> streams;
  for (const HostEvent &event : timeline.events)
    if (isGivenStream(event))
      streams.insert(event.buffer);
    else if (const Buffer *found = event.startsWork() ? event.stream.object : nullptr;
             found && found->isCallers() && !found->name.empty() && !makesBlocking)
      streams.insert(found);
  return {streams.begin(), streams.end()};
}

/// Whether it names a stream that code out of view has made, and that cannot be told from others.
bool isOnUnreadStream(const HostEvent &event) {
  return (event.launch || event.transfer) && !event.stream.isKnown && !event.stream.object;
}

/// A stream that the function waits for is its own, and not its caller's.
bool leavesWorkOnUnreadStream(llvm::ArrayRef<HostEvent> events) {
  for (const HostEvent &event : llvm::reverse(events))
    if (isOnUnreadStream(event) ||
        (event.kind == HostEvent::Kind::WaitForStream && !event.stream.isKnown))
      return isOnUnreadStream(event);
  return false;
}

/// Those only ever on the null stream, if nearly all others are on one that other code has made.
std::set<Place> oddLaunchesOut(const Program &program) {
  constexpr size_t TimesAsMany = 3;
  std::set<Place> onStream;
  std::set<Place> onNull;
  for (const Timeline &timeline : program.timelines)
    for (const HostEvent &event : timeline.events)
      if (event.launch && (event.stream.isNull() || isOnUnreadStream(event) ||
                           (event.stream.object && event.stream.object->isCallers())))
        (event.stream.isNull() ? onNull : onStream).insert(*event.site->place);
  std::erase_if(onNull, [&](const Place &place) { return onStream.contains(place); });
  return onStream.size() >= TimesAsMany * onNull.size() ? onNull : std::set<Place>();
}

/// The name of the first buffer of `event`'s on the device that `matches`; else empty.
std::string bufferOf(const HostEvent &event, llvm::function_ref<bool(const Buffer &)> matches) {
  std::string name;
  if (event.launch)
    event.launch->forEachArgument([&](const Argument &argument, const std::string &) {
      if (name.empty() && argument.buffer && matches(*argument.buffer))
        name = nameIn(*event.launch, *argument.buffer);
    });
  const Transfer *transfer = event.transfer;
  if (!transfer)
    return name;
  const Buffer *onDevice = transfer->direction == Transfer::Direction::DeviceToHost
                               ? transfer->source.buffer
                               : transfer->destination.buffer;
  return onDevice && matches(*onDevice) ? onDevice->name : "";
}

class StreamCheck {
public:
  StreamCheck(CheckContext &context, const Timeline &timeline, bool makesBlocking)
      : context(context), events(timeline.events),
        callersStreams(callersStreamsOf(timeline, makesBlocking)),
        hasStream(!callersStreams.empty() || (!makesBlocking && leavesWorkOnUnreadStream(events))),
        ordering(timeline, context.solver, callersStreams) {}

  void checkBuffer(const Buffer &buffer, llvm::ArrayRef<BufferUse> uses) {
    for (const auto [index, earlier] : llvm::enumerate(uses)) {
      if (!earlier.event || !(isQueued(earlier.position) || isStaged(earlier)) ||
          !earlier.event->stream.isKnown || isReported(earlier))
        continue;
      for (const BufferUse &later : uses.drop_front(index + 1).take_front(MaxPartners))
        if (later.event != earlier.event && !isReported(later) &&
            (earlier.isWrite || later.isWrite) && !(isAtomic(earlier) && isAtomic(later)) &&
            areUnordered(earlier, later) && overlap(earlier, later))
          return report(buffer, earlier, later);
      for (const BufferUse &next : uses.take_front(index).take_back(MaxPartners))
        if (racesInNextRound(earlier, next))
          return report(buffer, earlier, next);
    }
  }

  /// The caller's own work on its buffers is on its stream, which need not be the null one.
  void checkCallersWork() {
    const auto waits = [](const HostEvent &event) { return event.waitsOnPurpose(); };
    for (const auto [position, event] : llvm::enumerate(events)) {
      // A copy that waits races only with the work that is in view.
      if (!(event.startsWork() || event.kind == HostEvent::Kind::BlockingFill) ||
          !(event.stream.isNull() || (event.launch && isOnLooseStream(position))))
        continue;
      const std::string tensor = bufferOf(event, [](const Buffer &one) { return one.isTensor; });
      const bool ignoresStream =
          hasStream && event.stream.isNull() && !hasTwin(event) &&
          (event.kind == HostEvent::Kind::LibraryCall || (event.launch && !usesAnyStream()) ||
           !bufferOf(event, std::mem_fn(&Buffer::isCallers)).empty());
      if ((tensor.empty() && !ignoresStream) || (llvm::any_of(events.take_front(position), waits) &&
                                                 llvm::any_of(events.drop_front(position), waits)))
        continue;
      Finding finding =
          event.launch ? findingAt(*event.site, *event.launch) : findingAt(*event.site);
      if (tensor.empty())
        describeCallersStream(finding, event);
      else
        describeTensor(finding, event, tensor);
      offStream.insert(&event);
      context.report(Name, std::move(finding));
    }
  }

  /// In a file whose other launchers work on their caller's stream.
  void checkOddOneOut(const std::set<Place> &odd) {
    const auto mayWait = [](const HostEvent &event) {
      return event.waitsOnPurpose() || event.waitsOnTheSide();
    };
    if (llvm::any_of(events, mayWait))
      return;
    for (const HostEvent &event : events) {
      if (!event.launch || !odd.contains(*event.site->place) || !event.stream.isNull() ||
          offStream.contains(&event) || hasTwin(event) || !event.launch->hasUnseenCallers ||
          bufferOf(event, std::mem_fn(&Buffer::isCallers)).empty())
        continue;
      Finding finding = findingAt(*event.site, *event.launch);
      finding.message = formatv("'{0}' is on the null stream, unlike the other launches here",
                                event.launch->kernelName);
      finding.explanation = IfNonBlocking;
      finding.advice = "take the caller's stream, and launch on it";
      offStream.insert(&event);
      context.report(Name, std::move(finding));
    }
  }

private:
  void restOnKindOfStream(Finding &finding) const {
    finding.explanation = IfNonBlocking;
    finding.unlessStreamsBlock = llvm::none_of(events, isGivenStream);
  }

  bool usesAnyStream() const {
    return llvm::any_of(events, [](const HostEvent &event) { return !event.stream.isNull(); });
  }

  static void describeTensor(Finding &finding, const HostEvent &event, const std::string &tensor) {
    if (event.launch)
      finding.message = formatv(event.stream.isNull()
                                    ? "'{0}' is launched on the null stream, with a tensor as '{1}'"
                                    : "'{0}' is launched on a new stream, with a tensor as '{1}'",
                                event.launch->kernelName, tensor);
    else
      finding.message = formatv("a copy or a fill of tensor '{0}' is on the null stream", tensor);
    finding.explanation = "PyTorch fills and reads tensors on its current stream; when that is "
                          "another, nothing orders the two";
    finding.advice = event.launch
                         ? "launch on at::cuda::getCurrentCUDAStream()"
                         : "make the asynchronous call, on at::cuda::getCurrentCUDAStream()";
  }

  void describeCallersStream(Finding &finding, const HostEvent &event) const {
    const std::string actor = actorOf({.event = &event, .isWrite = true});
    restOnKindOfStream(finding);
    if (callersStreams.empty()) {
      finding.message =
          formatv("{0} is on the null stream, unlike the function's other work", actor);
      finding.advice = "queue it on the same stream";
      return;
    }
    const std::string &stream = callersStreams.front()->name;
    finding.message = formatv("{0} is on the null stream, and not on '{1}'", actor, stream);
    finding.advice = formatv("queue it on '{0}'", stream);
  }

  /// Whether the other arm of a branch does the same on a stream, as for `if (stream)`.
  bool hasTwin(const HostEvent &event) const {
    return llvm::any_of(events, [&](const HostEvent &other) {
      return !other.stream.isNull() && (other.launch || other.transfer) &&
             (other.launch ? other.launch->kernelName : "") ==
                 (event.launch ? event.launch->kernelName : "") &&
             (other.guard && event.guard).is(0);
    });
  }

  static bool isAtomic(const BufferUse &use) {
    return use.access && (use.access->isAtomic || use.access->isVolatile);
  }
  bool isReported(const BufferUse &use) const { return offStream.contains(use.event); }
  bool isQueued(size_t position) const {
    return llvm::binary_search(ordering.queuedWork(), position);
  }

  /// Whether the event is on a stream that was made here, and that nothing has waited before.
  bool isOnLooseStream(size_t position) const {
    const Handle stream = events[position].stream;
    const llvm::ArrayRef<HostEvent> before = events.take_front(position);
    return stream.isKnown &&
           llvm::any_of(before,
                        [&](const HostEvent &event) {
                          return event.buffer == stream.object && event.site;
                        }) &&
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
    const auto isOnCallers = [&](const BufferUse &use) {
      return use.event && llvm::is_contained(callersStreams, use.event->stream.object);
    };
    if (later.event && (earlier.event->stream.isNull() || later.event->stream.isNull()) &&
        (isOnCallers(earlier) || isOnCallers(later))) {
      finding.confidence = Confidence::Likely;
      restOnKindOfStream(finding);
    }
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
  const std::vector<const Buffer *> callersStreams;
  /// Whether the function has a stream that may be non-blocking, named or not.
  const bool hasStream;
  Ordering ordering;
  /// Those that `checkCallersWork` has reported.
  llvm::DenseSet<const HostEvent *> offStream;
};

} // namespace

void checkStreamRace(CheckContext &context) {
  const bool makesBlocking = context.program.makes(Buffer::Kind::Stream);
  const std::set<Place> odd = makesBlocking ? std::set<Place>() : oddLaunchesOut(context.program);
  for (const Timeline &timeline : context.program.timelines) {
    StreamCheck check(context, timeline, makesBlocking);
    check.checkCallersWork();
    if (!odd.empty())
      check.checkOddOneOut(odd);
    const bool hasStreams = llvm::any_of(timeline.events, [](const HostEvent &event) {
      return (event.startsWork() || event.transfer) && event.stream.object;
    });
    if (!hasStreams && llvm::none_of(timeline.uses, [](const HostUse &use) {
          return use.kind <= HostUse::Kind::Show;
        }))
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
