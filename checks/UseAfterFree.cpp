// `use-after-free`: memory, a stream or an event is used after its end, ends twice, or is ended by
// the wrong call.

#include "analysis/timeline/BufferStates.h"
#include "analysis/timeline/Ordering.h"
#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;
using Kind = HostEvent::Kind;

constexpr llvm::StringLiteral Name = "use-after-free";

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
    for (const auto [position, event] : llvm::enumerate(timeline.events)) {
      for (const Handle handle : {event.stream, event.event, event.endEvent})
        if (handle.object && handle.isKnown && event.site && !event.frees() &&
            !endsStream(position))
          checkUse(*handle.object, position, event.guard, *event.site, /*isRelease=*/false);
      if (!event.frees() || !event.buffer ||
          checkUse(*event.buffer, position, event.condition, *event.site, /*isRelease=*/true))
        continue;
      checkRelease(event, position);
      if (const auto *found = uses.find(event.buffer);
          found != uses.end() && event.kind == Kind::FreeOnHost)
        checkPendingWork(event, position, found->second);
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
    const BufferState state = states.stateAt(buffer, position);
    if (!state.release || buffer.isInterchanged || buffer.isEither || buffer.origin ||
        buffer.kind == Buffer::Kind::Pageable ||
        (buffer.kind == Buffer::Kind::Unseen && state.release->kind == Kind::FreeOnHost))
      return false;
    const Expr alsoNeeded = assuming(guard, state.isFreed);
    const bool isSure =
        alsoNeeded.is(1) || context.solver.solve(guard && !state.isFreed).isImpossible();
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

  /// Empty if `release` is the right call.
  std::string rightCallFor(const HostEvent &release, const HostEvent *allocation) const {
    const std::string prefix = context.program.usesCudaNames ? "cuda" : "hip";
    const Buffer::Kind kind = release.buffer->kind;
    const bool isForPinned = release.callee.find("Host") != std::string::npos;
    if (kind == Buffer::Kind::Pageable && release.buffer->site && release.kind != Kind::FreeOnHost)
      return allocation ? "free" : "delete";
    if (!allocation ||
        !(allocation->callee.starts_with("hip") || allocation->callee.starts_with("cu")))
      return "";
    if (kind == Buffer::Kind::Pinned)
      // HIP's plain free takes pinned memory too.
      return isForPinned || (release.kind == Kind::Free && prefix == "hip") ? ""
             : prefix == "hip"                                              ? "hipHostFree"
                                                                            : "cudaFreeHost";
    const bool isOnDevice = kind == Buffer::Kind::Device || kind == Buffer::Kind::Managed;
    return isOnDevice && (isForPinned || release.kind == Kind::FreeOnHost) ? prefix + "Free" : "";
  }

  void checkRelease(const HostEvent &release, size_t position) {
    const Buffer &buffer = *release.buffer;
    const std::string right = rightCallFor(release, states.stateAt(buffer, position).allocation);
    const bool isMoved = buffer.site && buffer.kind != Buffer::Kind::Pageable &&
                         buffer.kind != Buffer::Kind::Unseen && release.offset.exists() &&
                         release.offset.constant().value_or(0) != 0;
    if ((right.empty() && !isMoved) || buffer.isInterchanged ||
        !isDeliberate(assuming(release.guard, release.condition)) ||
        !context.solver.solve(release.condition))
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
      finding.advice = formatv("release it with '{0}'", right);
    }
    finding.explanation = "the call fails or damages the heap, and the memory stays allocated";
    finding.notes.push_back({*buffer.site->place, "it is allocated here"});
    context.report(Name, std::move(finding));
  }

  void checkPendingWork(const HostEvent &release, size_t position, llvm::ArrayRef<BufferUse> uses) {
    for (const BufferUse &use : uses) {
      if (use.position >= position || !use.event || !use.event->startsWork() ||
          release.buffer->kind != Buffer::Kind::Pinned ||
          !ordering.mayBeRunningAt(use.position, position))
        continue;
      Finding finding = findingAt(*release.site);
      finding.confidence = Confidence::Proven;
      finding.message =
          formatv("{0} is released while the device may still use it", quotedName(*release.buffer));
      finding.explanation =
          "the call that started that work returned at once, and nothing has waited for it";
      finding.advice = "wait for the stream first";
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
    if (llvm::any_of(timeline.events, std::mem_fn(&HostEvent::frees)))
      LifetimeCheck(context, timeline).run();
}

} // namespace dcu
