// `resource-leak`: memory, a stream, an event or a library's handle is lost on a path that can
// repeat.

#include "analysis/timeline/BufferStates.h"
#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/NamedModes.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

/// Whether a GPU library's `function` stores or releases what it is given. They all name those
/// alike.
bool takesOver(llvm::StringRef function) {
  static const llvm::Regex Words(
      "(^|[_:])set|create|make|init|regist|bind|attach|alloc|free|destroy|release|ptr|pointer|"
      "callback",
      llvm::Regex::IgnoreCase);
  static const llvm::Regex Setters("Set([^VM]|$)");
  return Words.match(function) || Setters.match(function);
}

bool isHandle(const Buffer &buffer) {
  return buffer.kind >= Buffer::Kind::Stream || buffer.kind == Buffer::Kind::Unseen;
}

/// Whether `buffer` is copied to or from the device, at position `from` or later.
bool isCopied(const Timeline &timeline, const Buffer &buffer, size_t from = 0) {
  static const llvm::Regex Copies("^(hip|cuda)Memcpy");
  return llvm::any_of(llvm::drop_begin(timeline.events, from),
                      [&](const HostEvent &event) {
                        return event.transfer && (event.transfer->source.buffer == &buffer ||
                                                  event.transfer->destination.buffer == &buffer);
                      }) ||
         llvm::any_of(timeline.uses, [&](const HostUse &use) {
           return use.buffer == &buffer && use.position >= from && use.site && use.site->callee &&
                  Copies.match(*use.site->callee);
         });
}

/// Whether the call that `lending` is for only works on the buffer. One out of view is taken to, if
/// its caller goes on to copy from, wait for or release something that it was given.
bool isOnlyBorrowed(const Timeline &timeline, const HostUse &lending) {
  const std::string *callee = lending.site ? lending.site->callee : nullptr;
  if (!callee)
    return false;
  if (llvm::is_contained({"printf", "fprintf", "qsort"}, llvm::StringRef(*callee)))
    return true;
  // A texture reference only names the memory for the launches that follow.
  if (llvm::StringRef(*callee).contains("BindTexture"))
    return llvm::any_of(llvm::drop_begin(timeline.events, lending.position),
                        std::mem_fn(&HostEvent::startsKernel));
  if (isLentToLibrary(lending))
    return !takesOver(*callee) || llvm::StringRef(*callee).contains_insensitive("memset") ||
           (lending.buffer->kind == Buffer::Kind::Unseen &&
            !llvm::StringRef(*callee).contains_insensitive("destroy"));
  if (lending.buffer->kind == Buffer::Kind::Pageable)
    return isCopied(timeline, *lending.buffer, lending.position);
  const auto isStillUsed = [&](const HostUse &use) {
    return use.site && use.site->place == lending.site->place &&
           llvm::any_of(llvm::drop_begin(timeline.events, use.position),
                        [&](const HostEvent &event) {
                          return (event.transfer && event.transfer->source.buffer == use.buffer) ||
                                 (event.frees() && event.buffer == use.buffer) ||
                                 (event.waitsOnPurpose() && event.stream.object == use.buffer);
                        });
  };
  return llvm::any_of(
      std::ranges::equal_range(timeline.uses, lending.position, {}, &HostUse::position),
      isStillUsed);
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

/// Whether it has been in an array or a field, from which it may come back as any pointer.
bool isStored(const Timeline &timeline, const Buffer &buffer) {
  return llvm::any_of(timeline.uses, [&](const HostUse &use) {
    return use.buffer == &buffer && use.kind == HostUse::Kind::Keep;
  });
}

/// Whether `event` may release what `allocation` makes without the model knowing.
bool mayReleaseUnseen(const Timeline &timeline, const HostEvent &event,
                      const HostEvent &allocation) {
  const Buffer &buffer = *allocation.buffer;
  if (!event.frees())
    return false;
  if (const Buffer *other = event.buffer; other &&
                                          (!other->origin || isOutOfView(other->origin->reason)) &&
                                          (other->site || !isStored(timeline, buffer)))
    return false;
  if (!isHandle(buffer))
    return event.kind != Kind::Destroy &&
           (event.kind == Kind::FreeOnHost) == (buffer.kind == Buffer::Kind::Pageable);
  // Whichever API it is of.
  const std::string releaser = releaserFor(allocation.callee, buffer.kind);
  return llvm::StringRef(event.callee)
      .contains(llvm::StringRef(releaser).drop_until(llvm::isUpper));
}

/// Whether the paths that skip `release` are those that leave early, and skip other work with it.
bool isSkippedByExit(const HostEvent &allocation, const HostEvent *release) {
  return release && release->frees() && allocation.buffer->kind != Buffer::Kind::Unseen &&
         release->condition == release->guard && !release->isInLoop && !allocation.isInLoop &&
         assuming(release->guard, allocation.guard).is(1) &&
         // Code out of view that tests a status may tell the caller to leave only on a failure.
         std::none_of(&allocation, release,
                      [&](const HostEvent &event) {
                        return event.kind == Kind::CheckError && event.isStatusUsed &&
                               event.guard != release->guard;
                      }) &&
         std::any_of(&allocation, release, [&](const HostEvent &event) {
           return (event.startsWork() || event.transfer) && event.guard == release->guard;
         });
}

/// The condition under which a second round allocates again, in a loop that releases nothing.
Expr isMadeAgain(const Timeline &timeline, const HostEvent &allocation) {
  const std::optional<CountedLoop> loop = CountedLoop::around(allocation);
  if (!loop ||
      llvm::any_of(llvm::ArrayRef(timeline.events).slice(loop->start, loop->end - loop->start),
                   [&](const HostEvent &event) {
                     return (event.frees() && event.buffer == allocation.buffer) ||
                            resetsDevice(event) || mayReleaseUnseen(timeline, event, allocation);
                   }))
    return 0;
  return loop->inRound(allocation.guard, 0) && loop->inRound(allocation.guard, 1);
}

/// The condition under which what `allocation` makes is lost; false if that is not known.
Expr lossOf(const Timeline &timeline, const HostEvent &allocation, const BufferState &end) {
  const Expr isKept = isHandedOn(timeline, *allocation.buffer);
  if (allocation.buffer->isInterchanged || isKept == allocation.guard)
    return 0;
  if (const Expr again = isKept.is(0) && !isStored(timeline, *allocation.buffer)
                             ? isMadeAgain(timeline, allocation)
                             : Expr(0);
      !again.is(0))
    return again;
  const Expr isLost = assuming(timeline.returns && allocation.guard, !end.isFreed && !isKept);
  // A round of the allocation's own loop may be one that skips the release.
  const std::optional<CountedLoop> loop = CountedLoop::around(allocation);
  const bool isByRound =
      loop && !isLost.has(trait::Unreadable) && llvm::all_of(inputsIn(isLost), [&](Expr input) {
        return input == loop->counter || isDeliberate(input);
      });
  if (isLost.is(0) ||
      !(isByRound || isDeliberate(isLost) ||
        (isKept.is(0) && (timeline.canRepeat || allocation.site->caller) &&
         isSkippedByExit(allocation, end.release))) ||
      std::any_of(
          &allocation, timeline.events.data() + timeline.events.size(),
          [&](const HostEvent &event) { return mayReleaseUnseen(timeline, event, allocation); }))
    return 0;
  return isLost;
}

bool hasSlotForEachRound(const HostEvent &allocation) {
  ExprSet rounds;
  for (const Expr index : allocation.slot.indices)
    rounds.insert_range(symbolsIn(index, trait::HostCounter));
  return !rounds.empty() &&
         llvm::set_is_subset(symbolsIn(allocation.guard, trait::HostCounter), rounds);
}

bool repeats(const Timeline &timeline, const HostEvent &allocation) {
  const auto placesOf = [](const Site *site) {
    return llvm::map_to_vector(chainOf(site), [](const Site *one) { return one->place; });
  };
  // A short loop is there once for each round.
  return timeline.canRepeat || (allocation.isInLoop && !hasSlotForEachRound(allocation)) ||
         llvm::any_of(timeline.events, [&](const HostEvent &other) {
           return &other != &allocation && other.kind == Kind::Allocate && other.site &&
                  other.site->place == allocation.site->place && other.slot == allocation.slot &&
                  placesOf(other.site) == placesOf(allocation.site);
         });
}

void checkTimeline(CheckContext &context, const Timeline &timeline) {
  const BufferStates states(timeline);
  for (const HostEvent &allocation : timeline.events) {
    if (allocation.kind != Kind::Allocate ||
        (!allocatesForDevice(allocation) && allocation.buffer->kind != Buffer::Kind::Pageable))
      continue;
    const Buffer &buffer = *allocation.buffer;
    const BufferState end = states.stateAt(buffer, timeline.events.size());
    if (end.isFreed == allocation.guard || !repeats(timeline, allocation) ||
        (buffer.kind == Buffer::Kind::Pageable && !isCopied(timeline, buffer)))
      continue;
    const Expr isLost = lossOf(timeline, allocation, end);
    if (isLost.is(0))
      continue;
    const Solution path = context.solver.solve(withoutUnreadable(timeline.returns) &&
                                               forNamedModes(timeline, allocation.guard && isLost));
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
    finding.advice =
        llvm::formatv("release it with '{0}'", releaserFor(allocation.callee, buffer.kind));
    if (end.release)
      finding.notes.push_back({*end.release->site->place, "other paths release it here"});
    for (const HostUse &use : timeline.uses)
      if (use.buffer == &buffer && use.kind == HostUse::Kind::Keep && use.site) {
        finding.notes.push_back({*use.site->place, "the others are released here"});
        break;
      }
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
