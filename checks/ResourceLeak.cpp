// `resource-leak`: memory, a stream or an event is lost on a path that can repeat.

#include "analysis/timeline/BufferStates.h"
#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

std::string releaseOf(const Buffer &buffer, bool usesCudaNames) {
  const std::string prefix = usesCudaNames ? "cuda" : "hip";
  switch (buffer.kind) {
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

/// Whether something after `allocation` may release it without the model knowing.
bool mayBeReleasedUnseen(const Timeline &timeline, const HostEvent &allocation) {
  const Buffer &buffer = *allocation.buffer;
  const bool isHandle = buffer.kind >= Buffer::Kind::Stream;
  return buffer.isInterchanged ||
         llvm::any_of(timeline.uses,
                      [&](const HostUse &use) {
                        return use.buffer == &buffer && use.kind >= HostUse::Kind::Lend;
                      }) ||
         std::any_of(&allocation, timeline.events.data() + timeline.events.size(),
                     [&](const HostEvent &event) {
                       return event.frees() && event.kind != Kind::FreeOnHost &&
                              (event.kind == Kind::Destroy) == isHandle &&
                              (!event.buffer || event.buffer->origin);
                     });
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
    if (allocation.kind != Kind::Allocate ||
        !(allocation.callee.starts_with("hip") || allocation.callee.starts_with("cu")))
      continue;
    const Buffer &buffer = *allocation.buffer;
    const BufferState end = states.stateAt(buffer, timeline.events.size());
    const Expr isLost = assuming(timeline.returns && allocation.guard, !end.isFreed);
    if (isLost.is(0) || !isDeliberate(isLost) || !repeats(timeline, allocation) ||
        mayBeReleasedUnseen(timeline, allocation))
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
    finding.advice =
        llvm::formatv("release it with '{0}'", releaseOf(buffer, context.program.usesCudaNames));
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
