// `use-after-free`: memory, a stream or an event is used after its end, ends twice, or is ended by
// the wrong call.

#include "analysis/timeline/BufferStates.h"
#include "analysis/timeline/Ordering.h"
#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/NamedModes.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;
using Kind = HostEvent::Kind;

constexpr llvm::StringLiteral Name = "use-after-free";

/// The terms of the comparisons that `condition` is made of.
ExprSet valuesTestedBy(Expr condition) {
  ExprSet values;
  if (condition.op() == Op::And || condition.op() == Op::Or)
    for (const Expr part : condition.operands())
      values.set_union(valuesTestedBy(part));
  else
    for (const Term term :
         termsOf(condition.op() >= Op::IsNegative ? condition.operand(0) : condition))
      values.insert(term.atom);
  return values;
}

bool isInDestructor(const Site &site) {
  return llvm::any_of(chainOf(&site), [](const Site *call) {
    return call->callee && call->callee->starts_with("~");
  });
}

class LifetimeCheck {
public:
  LifetimeCheck(CheckContext &context, const Timeline &timeline)
      : context(context), timeline(timeline), states(timeline), ordering(timeline, context.solver) {
  }

  void run() {
    const auto uses = usesIn(timeline);
    for (const auto &[buffer, all] : uses)
      for (const BufferUse &use : all)
        if (checkUse(*buffer, use.position, use.guard, *use.site, /*isRelease=*/false))
          break;
    // Other code that is lent it may only print the address, or look it up.
    llvm::DenseSet<const Buffer *> reported;
    for (const HostUse &use : timeline.uses)
      if (isLentToLibrary(use) && use.offset.exists() && !reported.contains(use.buffer) &&
          checkUse(*use.buffer, use.position, use.guard, *use.site, /*isRelease=*/false))
        reported.insert(use.buffer);
    for (const auto [position, event] : llvm::enumerate(timeline.events)) {
      for (const Handle handle : {event.stream, event.event, event.endEvent})
        if (handle.object && handle.isKnown && event.site && !event.frees() &&
            !endsStream(position))
          checkUse(*handle.object, position, event.guard, *event.site, /*isRelease=*/false);
      // A destructor's own test may tell a view of device memory from an owner of host memory.
      const bool mayBeView = event.kind == Kind::FreeOnHost && event.buffer &&
                             event.buffer->kind == Buffer::Kind::Unseen && !event.guard.is(1) &&
                             isInDestructor(*event.site);
      if (!event.frees() || !event.buffer || mayBeView ||
          checkUse(*event.buffer, position, event.condition, *event.site, /*isRelease=*/true))
        continue;
      checkRelease(event, position);
      const auto *found = uses.find(event.buffer);
      const llvm::ArrayRef<BufferUse> own =
          found == uses.end() ? llvm::ArrayRef<BufferUse>() : llvm::ArrayRef(found->second);
      checkPendingWork(event, position, own);
      if (event.kind == Kind::FreeOnHost)
        continue;
      checkNextRound(event, position, own);
      if (isOfUnsetPointer(event, position, own))
        reportUnset(event);
    }
  }

private:
  /// The call that destroys a stream also waits for it.
  bool endsStream(size_t position) const {
    return position + 1 < timeline.events.size() &&
           timeline.events[position + 1].kind == Kind::Destroy &&
           *timeline.events[position + 1].site->place == *timeline.events[position].site->place;
  }

  bool checkUse(const Buffer &buffer, size_t position, Expr guard, const Site &site,
                bool isRelease) {
    return checkUse(buffer, states.stateAt(buffer, position), guard, site, isRelease);
  }

  bool checkUse(const Buffer &buffer, const BufferState &state, Expr guard, const Site &site,
                bool isRelease) {
    if (!state.release || buffer.isInterchanged || buffer.isEither || buffer.origin ||
        buffer.kind == Buffer::Kind::Pageable ||
        (buffer.kind == Buffer::Kind::Unseen && state.release->kind == Kind::FreeOnHost))
      return false;
    const Expr alsoNeeded = assuming(guard, state.isFreed);
    const bool isSure =
        alsoNeeded.is(1) || context.solver.solve(guard && !state.isFreed).isImpossible();
    // What is released on the way to an `exit` is still there for the paths that go on.
    if (timeline.returns.exists() && context.solver.solve(timeline.returns && guard) &&
        context.solver.solve(timeline.returns && guard && state.isFreed).isImpossible())
      return false;
    // A release after a reset of the device only fails.
    if (!state.release->frees() && (isRelease || !isSure))
      return false;
    if ((!isSure && !isDeliberate(alsoNeeded)) || !context.solver.solve(guard && state.isFreed))
      return false;
    Finding finding = findingAt(site);
    finding.severity = isSure ? Severity::Error : Severity::Warning;
    finding.confidence = isSure ? Confidence::Proven : Confidence::Likely;
    finding.message = formatv(isRelease ? "{0} is released twice" : "{0} is used after its release",
                              quotedName(buffer));
    finding.explanation = "the runtime may have given it to something else by then";
    finding.advice = "release it once, after its last use";
    for (const Site *call = state.release->site; call; call = call->caller)
      if (*call->place != finding.place)
        finding.notes.push_back({*call->place, "it is released here"});
    // Where a destructor or a helper frees it again, the call by hand is the one too many.
    if (isRelease && site.caller && !state.release->site->caller) {
      finding.notes.insert(finding.notes.begin(), {finding.place, "it is released again here"});
      finding.place = *state.release->site->place;
      llvm::erase_if(finding.notes, [&](const Note &note) { return note.place == finding.place; });
    }
    context.report(Name, std::move(finding));
    return true;
  }

  /// A loop that releases what was allocated before it finds that gone in its second round.
  void checkNextRound(const HostEvent &release, size_t position, llvm::ArrayRef<BufferUse> uses) {
    const std::optional<CountedLoop> loop = CountedLoop::around(release);
    BufferState state = states.stateAt(*release.buffer, position);
    if (!loop || !state.allocation || loop->holds(state.allocation->guard))
      return;
    state.release = &release;
    state.isFreed = loop->inRound(release.condition, 0);
    for (const BufferUse &use : uses)
      if (loop->holds(use.guard) &&
          checkUse(*release.buffer, state, loop->inRound(use.guard, 1), *use.site,
                   /*isRelease=*/false))
        return;
    checkUse(*release.buffer, state, loop->inRound(release.condition, 1), *release.site,
             /*isRelease=*/true);
  }

  /// Whether a path to `release` has left its pointer as it was declared.
  bool isOfUnsetPointer(const HostEvent &release, size_t position, llvm::ArrayRef<BufferUse> uses) {
    const Buffer &buffer = *release.buffer;
    if (release.isInLoop || buffer.isInterchanged || buffer.kind == Buffer::Kind::Pageable)
      return false;
    if (buffer.origin)
      return buffer.site && buffer.origin->reason == Reason::Uninitialized &&
             timeline.returns.exists() && isDeliberate(release.condition) &&
             context.solver.solve(timeline.returns && release.condition);
    // Where a path has not set a variable, the model has what the other paths gave it. A field or
    // an element may start as zero.
    const HostEvent *allocation = states.stateAt(buffer, position).allocation;
    if (!release.mayBeUnset || !allocation || allocation->isInLoop ||
        llvm::any_of(timeline.uses, [&](const HostUse &use) {
          return use.buffer == &buffer && use.kind == HostUse::Kind::Keep;
        }))
      return false;
    const Expr isSkipped = assuming(release.condition, !allocation->guard);
    if (isSkipped.is(0))
      return false;
    // Where both places test the same values, it does not matter how those were computed.
    const ExprSet tested = valuesTestedBy(release.guard);
    Substitution asInputs;
    const bool testsTheSame = llvm::set_is_subset(valuesTestedBy(isSkipped), tested);
    if (testsTheSame) {
      for (const Expr value : tested)
        if (!value.symbol())
          asInputs.bind(value, makeInput({}, value.range()));
    } else if (!timeline.returns.exists() || !isDeliberate(isSkipped)) {
      return false;
    }
    const Expr isUnset = asInputs(release.condition && isSkipped);
    // A program that also uses the buffer on that path does not mean to take it.
    const auto isElsewhere = [&](const BufferUse &use) {
      return llvm::any_of(conjunctsOf(use.guard), [&](Expr test) {
        const bool isOfLoop = llvm::any_of(symbolsIn(test, trait::HostCounter), [](Expr symbol) {
          return !symbol.has(trait::Unreadable);
        });
        // A test of other values may be the same one, spelled another way.
        return (testsTheSame && !isOfLoop && !llvm::set_is_subset(valuesTestedBy(test), tested)) ||
               context.solver.solve(isUnset && asInputs(test)).isImpossible();
      });
    };
    return context.solver.solve(isUnset &&
                                (timeline.returns.exists() ? asInputs(timeline.returns) : 1)) &&
           llvm::all_of(uses, isElsewhere);
  }

  void reportUnset(const HostEvent &release) {
    const Buffer &buffer = *release.buffer;
    Finding finding = findingAt(*release.site);
    finding.message = formatv("{0} is released on a path that has not set it", quotedName(buffer));
    finding.explanation = "the call is given whatever the variable happens to hold";
    finding.advice = "start the pointer as null, or release it only where it is allocated";
    if (!buffer.origin)
      finding.notes.push_back({*buffer.site->place, "it is allocated here"});
    context.report(Name, std::move(finding));
  }

  /// Empty if `release` is the right call.
  static std::string rightCallFor(const HostEvent &release, const HostEvent *allocation) {
    const Buffer &buffer = *release.buffer;
    // A constructor or another file may have made it, off this timeline.
    const llvm::StringRef allocator = allocation ? llvm::StringRef(allocation->callee)
                                      : buffer.site && buffer.site->callee
                                          ? llvm::StringRef(*buffer.site->callee)
                                          : llvm::StringRef();
    if (buffer.kind >= Buffer::Kind::Stream && release.kind != Kind::Destroy)
      return releaserFor(release.kind == Kind::FreeOnHost ? allocator : release.callee,
                         buffer.kind);
    const std::string right = releaserFor(allocator, buffer.kind);
    const bool isForPinned = llvm::StringRef(release.callee).contains("Host");
    if (buffer.kind == Buffer::Kind::Pageable)
      return !buffer.site || release.kind == Kind::FreeOnHost ? ""
             : !allocator.empty()                             ? right
                                                              : "delete";
    if (right == "free" || right.starts_with("delete") || release.kind == Kind::Destroy)
      return "";
    // HIP's plain free takes pinned memory too.
    if (buffer.kind == Buffer::Kind::Pinned)
      return isForPinned || (release.kind == Kind::Free && right.starts_with("hip")) ? "" : right;
    const bool isOnDevice =
        buffer.kind == Buffer::Kind::Device || buffer.kind == Buffer::Kind::Managed;
    return isOnDevice && (isForPinned || release.kind == Kind::FreeOnHost) ? right : "";
  }

  void checkRelease(const HostEvent &release, size_t position) {
    const Buffer &buffer = *release.buffer;
    const std::string right = rightCallFor(release, states.stateAt(buffer, position).allocation);
    const bool isMoved = buffer.site && buffer.kind != Buffer::Kind::Pageable &&
                         buffer.kind != Buffer::Kind::Unseen && release.offset.exists() &&
                         release.offset.constant().value_or(0) != 0;
    // Of the memory that kernels reach, only a tensor's and a Thrust vector's has no allocator.
    const bool isOwned = buffer.isTensor || (buffer.kind == Buffer::Kind::Managed && buffer.site &&
                                             !buffer.site->callee);
    if ((right.empty() && !isMoved && !isOwned) || buffer.isInterchanged ||
        !isDeliberate(assuming(release.guard, release.condition)) ||
        !context.solver.solve(forNamedModes(timeline, release.condition)))
      return;
    Finding finding = findingAt(*release.site);
    finding.severity = Severity::Error;
    finding.confidence = Confidence::Proven;
    if (isMoved) {
      finding.message = formatv("'{0}' is given a pointer into {1}, not its start", release.callee,
                                quotedName(buffer));
      finding.advice = "keep the pointer that the allocation gave";
    } else {
      finding.message = formatv("'{0}' cannot release {1}", release.callee, quotedName(buffer));
      finding.advice = isOwned ? "leave it to the object that owns it"
                               : formatv("release it with '{0}'", right).str();
    }
    finding.explanation =
        isOwned ? "its owner will use it or release it again"
                : "the call fails or damages the heap, and the memory stays allocated";
    if (buffer.site)
      finding.notes.push_back({*buffer.site->place, "it is allocated here"});
    context.report(Name, std::move(finding));
  }

  void checkPendingWork(const HostEvent &release, size_t position, llvm::ArrayRef<BufferUse> uses) {
    const bool isInOrder = release.kind == Kind::FreeInOrder;
    if (!isInOrder &&
        (release.kind != Kind::FreeOnHost || release.buffer->kind != Buffer::Kind::Pinned))
      return;
    for (const BufferUse &use : uses) {
      if (use.position >= position || !use.event || !use.event->startsWork() ||
          (isInOrder && ordering.precedesOnDevice(use.position, position)) ||
          !ordering.mayBeRunningAt(use.position, position))
        continue;
      Finding finding = findingAt(*release.site);
      finding.confidence = Confidence::Proven;
      finding.message =
          formatv("{0} is released while the device may still use it", quotedName(*release.buffer));
      finding.explanation =
          isInOrder
              ? "they are on different streams, and neither waits for the other"
              : "the call that started that work returned at once, and nothing has waited for it";
      finding.advice =
          isInOrder ? "release it on the stream that uses it last" : "wait for the stream first";
      finding.notes.push_back({*use.site->place, "started here"});
      return context.report(Name, std::move(finding));
    }
  }

  CheckContext &context;
  const Timeline &timeline;
  BufferStates states;
  Ordering ordering;
};

} // namespace

void checkUseAfterFree(CheckContext &context) {
  for (const Timeline &timeline : context.program.timelines)
    if (llvm::any_of(timeline.events,
                     [](const HostEvent &event) { return event.frees() || resetsDevice(event); }))
      LifetimeCheck(context, timeline).run();
}

} // namespace dcu
