// `resource-leak`: memory, a stream, an event or a library's handle is lost on a path that can
// repeat.

#include "analysis/timeline/BufferStates.h"
#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

std::string releaseOf(const HostEvent &allocation, bool usesCudaNames) {
  const std::string prefix = usesCudaNames ? "cuda" : "hip";
  switch (allocation.buffer->kind) {
  case Buffer::Kind::Unseen: {
    // A library's handle.
    llvm::StringRef maker = allocation.callee;
    maker.consume_back("_v2");
    const auto [library, rest] = maker.split(maker.contains("Create") ? "Create" : "create");
    return (library + (maker.contains("Create") ? "Destroy" : "destroy") + rest).str();
  }
  case Buffer::Kind::Stream:
  case Buffer::Kind::NonBlockingStream:
    return prefix + "StreamDestroy";
  case Buffer::Kind::Event:
    return prefix + "EventDestroy";
  case Buffer::Kind::Pinned:
    return usesCudaNames ? "cudaFreeHost" : "hipHostFree";
  default:
    return prefix + "Free";
  }
}

/// Whether `function` is of a library that works on its caller's memory, or is a copy or a fill.
bool isOfLibrary(llvm::StringRef function) {
  static const llvm::Regex Names("^((hip|cu|roc)(blas|fft|rand|sparse|solver|dnn)|miopen|nccl|MPI_|"
                                 "(cub|hipcub|rocprim|thrust)::|(hip|cuda)Mem(cpy|set))");
  return Names.match(function);
}

/// Whether the name of `function` says that it stores or releases what it is given.
bool takesOver(llvm::StringRef function) {
  static const llvm::Regex Words(
      "(^|[_:])set|create|make|init|regist|bind|attach|alloc|free|destroy|release|ptr|pointer",
      llvm::Regex::IgnoreCase);
  static const llvm::Regex Setters("Set([^VM]|$)");
  return Words.match(function) || Setters.match(function);
}

/// Whether the call that `lending` is for only works on the buffer. One out of view is taken to, if
/// its caller goes on to copy a result from a buffer that it was given.
bool isOnlyBorrowed(const Timeline &timeline, const HostUse &lending) {
  const std::string *callee = lending.site->callee;
  if (!callee)
    return false;
  if (isOfLibrary(*callee))
    return !takesOver(*callee) || (lending.buffer->kind == Buffer::Kind::Unseen &&
                                   !llvm::StringRef(*callee).contains_insensitive("destroy"));
  const auto yieldsResult = [&](const HostUse &use) {
    return use.position == lending.position && use.site && use.site->place == lending.site->place &&
           llvm::any_of(llvm::drop_begin(timeline.events, use.position),
                        [&](const HostEvent &event) {
                          return event.transfer && event.transfer->source.buffer == use.buffer;
                        });
  };
  return !takesOver(*callee) && llvm::any_of(timeline.uses, yieldsResult);
}

/// The condition under which something else than the function's own variables may have `buffer`.
Expr isHandedOn(const Timeline &timeline, const Buffer &buffer) {
  Expr isKept = 0;
  for (const HostUse &use : timeline.uses)
    if (use.buffer == &buffer && !isKept.is(1) &&
        (use.kind == HostUse::Kind::Keep ||
         (use.kind == HostUse::Kind::Lend && !isOnlyBorrowed(timeline, use))))
      isKept = isKept || use.guard;
  return isKept;
}

/// Whether `event` may release what `allocation` makes without the model knowing.
bool mayReleaseUnseen(const HostEvent &event, const HostEvent &allocation) {
  const Buffer::Kind kind = allocation.buffer->kind;
  const bool isHandle = kind >= Buffer::Kind::Stream || kind == Buffer::Kind::Unseen;
  return event.frees() && event.kind != Kind::FreeOnHost &&
         (event.kind == Kind::Destroy) == isHandle && (!event.buffer || event.buffer->origin);
}

/// The condition under which a second round allocates again, in a loop that releases nothing.
Expr isMadeAgain(const Timeline &timeline, const HostEvent &allocation) {
  const std::optional<CountedLoop> loop = CountedLoop::around(allocation);
  if (!loop ||
      llvm::any_of(llvm::ArrayRef(timeline.events).slice(loop->start, loop->end - loop->start),
                   [&](const HostEvent &event) {
                     return (event.frees() && event.buffer == allocation.buffer) ||
                            event.callee.ends_with("Reset") || mayReleaseUnseen(event, allocation);
                   }))
    return 0;
  return loop->inRound(allocation.guard, 0) && loop->inRound(allocation.guard, 1);
}

/// The condition under which what `allocation` makes is lost; false if that is not known.
Expr lossOf(const Timeline &timeline, const HostEvent &allocation, const BufferState &end) {
  const Expr isKept = isHandedOn(timeline, *allocation.buffer);
  if (allocation.buffer->isInterchanged || isKept == allocation.guard)
    return 0;
  if (const Expr again = isKept.is(0) ? isMadeAgain(timeline, allocation) : Expr(0); !again.is(0))
    return again;
  const Expr isLost = assuming(timeline.returns && allocation.guard, !end.isFreed && !isKept);
  // A round of the allocation's own loop may be one that skips the release.
  const std::optional<CountedLoop> loop = CountedLoop::around(allocation);
  const bool isByRound =
      loop && !isLost.has(trait::Unreadable) && llvm::all_of(inputsIn(isLost), [&](Expr input) {
        return input == loop->counter || isDeliberate(input);
      });
  if (isLost.is(0) || !(isByRound || isDeliberate(isLost)) ||
      std::any_of(&allocation, timeline.events.data() + timeline.events.size(),
                  [&](const HostEvent &event) { return mayReleaseUnseen(event, allocation); }))
    return 0;
  return isLost;
}

bool repeats(const Timeline &timeline, const HostEvent &allocation) {
  const auto placesOf = [](const Site *site) {
    return llvm::map_to_vector(chainOf(site), [](const Site *one) { return one->place; });
  };
  // A short loop is there once for each round.
  return timeline.canRepeat || allocation.isInLoop ||
         llvm::any_of(timeline.events, [&](const HostEvent &other) {
           return &other != &allocation && other.kind == Kind::Allocate &&
                  other.site->place == allocation.site->place &&
                  placesOf(other.site) == placesOf(allocation.site);
         });
}

void checkTimeline(CheckContext &context, const Timeline &timeline) {
  const BufferStates states(timeline);
  for (const HostEvent &allocation : timeline.events) {
    if (!allocatesForDevice(allocation))
      continue;
    const Buffer &buffer = *allocation.buffer;
    const BufferState end = states.stateAt(buffer, timeline.events.size());
    const Expr isLost = lossOf(timeline, allocation, end);
    if (isLost.is(0) || !repeats(timeline, allocation))
      continue;
    const Solution path =
        context.solver.solve(withoutUnreadable(timeline.returns) && allocation.guard && isLost);
    if (!path)
      continue;
    Finding finding = findingAt(*allocation.site);
    finding.confidence = allocation.isInLoop ? Confidence::Proven : Confidence::Likely;
    addInputs(finding.witness, {allocation.guard, isLost}, path.values);
    finding.message =
        llvm::formatv(end.release ? "{0} is not released on every path" : "{0} is never released",
                      quotedName(buffer));
    finding.explanation =
        withClause(finding.witness) + (timeline.canRepeat && !allocation.isInLoop
                                           ? "each call of this function loses one more"
                                           : "each round of the loop loses one more");
    finding.advice = llvm::formatv("release it with '{0}'",
                                   releaseOf(allocation, context.program.usesCudaNames));
    if (end.release)
      finding.notes.push_back({*end.release->site->place, "other paths release it here"});
    context.report("resource-leak", std::move(finding));
  }
}

} // namespace

void checkResourceLeak(CheckContext &context) {
  for (const Timeline &timeline : context.program.timelines)
    if (timeline.returns.exists())
      checkTimeline(context, timeline);
}

} // namespace dcu
