// `host-device-pointer`: memory is used from the side that cannot reach it, or was never allocated.

#include "analysis/obligations/witness/Coordinate.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "host-device-pointer";

/// A program that chooses between kinds of memory has usually asked what the device can reach.
bool isOneOfSeveral(const Launch &launch, const Buffer &buffer) {
  bool isChosen = false;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    isChosen |= argument.buffer && argument.buffer->choice &&
                llvm::is_contained(argument.buffer->candidates(), &buffer);
  });
  return isChosen;
}

void checkArguments(CheckContext &context, const LaunchView &view) {
  const Launch &launch = view.launch;
  for (const Access &access : launch.run->accesses) {
    if (access.buffer->kind != Buffer::Kind::Pageable || isOneOfSeveral(launch, *access.buffer) ||
        view.scenarios().empty() ||
        !context.solver.solve(
            view.scenarios().front()(view.isThread() && withoutUnreadable(access.guard))))
      continue;
    const std::string name = nameIn(launch, *access.buffer);
    Finding finding = findingAt(*launch.site, launch);
    finding.severity = Severity::Error;
    finding.confidence = Confidence::Proven;
    finding.message =
        formatv("'{0}' is given pageable host memory as '{1}'", launch.kernelName, name);
    finding.explanation =
        "the device cannot reach that memory, so the kernel faults at its first access";
    finding.advice = "copy the data to a device buffer, or allocate it as managed or pinned memory";
    finding.notes.push_back({*access.site->place, formatv("the kernel {0} it here",
                                                          access.isWrite ? "writes" : "reads")});
    noteAllocation(finding, *access.buffer, access.buffer->name, "");
    context.report(Name, std::move(finding));
    return;
  }
}

/// Whether some thread gets to `access` for any data, and whatever the arguments choose.
bool isAlwaysReached(Solver &solver, const LaunchView &view, const Operation &access) {
  const auto mayKeepAllOut = [](Expr test) {
    return test.has(trait::Unreadable) ||
           (test.has(trait::Input) && !isOfEarlierRound(test) &&
            !(test.op() == Op::IsNegative && test.has(trait::Position)));
  };
  return llvm::none_of(conjunctsOf(access.guard), mayKeepAllOut) && !view.scenarios().empty() &&
         solver.solve(view.scenarios().front()(view.isThread() && access.guard));
}

void checkUnallocated(CheckContext &context, const LaunchView &view) {
  const Launch &launch = view.launch;
  if (view.isStandIn() || launch.guess || !launch.run->skipped.empty())
    return;
  const auto reportAt = [&](const Operation &access, std::string message) {
    if (!isAlwaysReached(context.solver, view, access))
      return false;
    Finding finding = findingAt(*launch.site, launch);
    finding.confidence = Confidence::Likely;
    finding.message = std::move(message);
    finding.explanation = "it points to no memory, so the kernel faults at its first access";
    finding.advice =
        "allocate it before the launch; a helper that does so needs the pointer's address";
    finding.notes.push_back({*access.site->place, "the kernel uses it here"});
    context.report(Name, std::move(finding));
    return true;
  };
  for (const Access &access : launch.run->accesses)
    if (const Origin *origin = access.buffer->origin;
        origin && origin->reason == Reason::Uninitialized && !origin->detail.empty() &&
        reportAt(access, formatv("'{0}' is given the pointer '{1}', which has no value",
                                 launch.kernelName, origin->detail)))
      return;
  for (const UnresolvedAccess &access : launch.run->unresolvedAccesses)
    if (access.isThroughNull &&
        reportAt(access, formatv("'{0}' uses a null pointer in this launch", launch.kernelName)))
      return;
}

void checkHostAccesses(CheckContext &context, const Timeline &timeline) {
  llvm::DenseSet<const Buffer *> reported;
  llvm::DenseSet<std::pair<const Site *, unsigned>> lines;
  for (const HostEvent &access : timeline.events) {
    const bool isWrite = access.kind == HostEvent::Kind::Write;
    if ((!isWrite && access.kind != HostEvent::Kind::Read) || reported.contains(access.buffer) ||
        !context.solver.solve(withoutUnreadable(access.condition)))
      continue;
    reported.insert(access.buffer);
    if (!lines.insert({access.site->caller, access.site->place->line}).second)
      continue;
    Finding finding = findingAt(*access.site);
    finding.severity = Severity::Error;
    finding.confidence = Confidence::Proven;
    finding.message = formatv("the host {0} device memory", isWrite ? "writes" : "reads");
    finding.explanation =
        formatv("{0} is allocated on the device; unless the system maps all of that "
                "for the host, this faults",
                quotedName(*access.buffer));
    finding.advice = "copy the data with the runtime, or allocate it as managed memory";
    noteAllocation(finding, *access.buffer, access.buffer->name, "");
    context.report(Name, std::move(finding));
  }
}

} // namespace

void checkHostDevicePointer(CheckContext &context) {
  const std::vector<Timeline> &timelines = context.program.timelines;
  // Memory that one function registers may be what another launches with.
  const auto registersMemory = [](const Timeline &timeline) {
    return llvm::any_of(timeline.events, [](const HostEvent &event) {
      return event.kind == HostEvent::Kind::Register;
    });
  };
  if (llvm::none_of(timelines, registersMemory))
    for (const LaunchView *view : context.kernelRuns())
      checkArguments(context, *view);
  for (const LaunchView *view : context.kernelRuns())
    checkUnallocated(context, *view);
  for (const Timeline &timeline : timelines)
    checkHostAccesses(context, timeline);
}

} // namespace dcu
