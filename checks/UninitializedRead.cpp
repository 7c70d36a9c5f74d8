// `uninitialized-read`: device or shared memory is read before anything has written it.

#include "analysis/timeline/Uses.h"
#include "checks/Checks.h"
#include "checks/support/DataTests.h"
#include "checks/support/Evidence.h"
#include "checks/support/FirstReads.h"
#include "checks/support/Lanes.h"
#include "checks/support/UnusedResults.h"
#include "checks/support/UnwrittenShared.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "uninitialized-read";
Expr inFirstRound(Expr condition) {
  for (const Expr counter : symbolsIn(condition, trait::HostCounter))
    if (!counter.has(trait::Unreadable))
      condition = condition && equal(counter, 0);
  return condition;
}

/// The buffer is made only if the caller's object has none yet, and the caller will have filled
/// that.
bool mayBeCallers(const KernelRun &run, const Access &read) {
  return llvm::any_of(run.accesses, [&](const Access &other) {
    return other.site->place == read.site->place && other.offset == read.offset &&
           other.buffer->isCallers() && (other.guard && read.guard).is(0);
  });
}

std::optional<Finding> readByKernel(CheckContext &context, const BufferUse &use) {
  const Access &read = *use.access;
  const LaunchView &view = context.viewOf(*use.event->launch);
  const KernelRun &run = *view.launch.run;
  if (view.scenarios().empty() ||
      llvm::any_of(run.accesses, [&](const Access &write) { return mayPrecede(run, write, read); }))
    return std::nullopt;
  const Scenario &scenario = view.scenarios().front();
  const bool adds =
      read.accumulates || llvm::any_of(run.accesses, [&](const Access &write) {
        return write.isWrite && write.buffer == read.buffer && write.offset == read.offset;
      });
  if (!adds && mayBeCallers(run, read))
    return std::nullopt;
  const Expr guard = guardOfFirstRead(read, read.accumulates || isInUpdate(run, read));
  const Solution thread = context.solver.solve(inFirstRound(scenario(view.isThread() && guard)));
  if (!thread)
    return std::nullopt;
  const Assignment values = scenario.with(thread.values);
  // A record that is loaded and stored whole may have had its fields replaced in between.
  if (adds && !read.isAtomic && read.bytes > read.alignment)
    return std::nullopt;
  Finding finding = findingAt(*read.site, view.launch);
  finding.message = formatv(adds ? "'{0}' is updated before anything has written it"
                                 : "'{0}' is read before anything has written it",
                            nameIn(view.launch, *read.buffer));
  finding.witness = witnessOf(view.launch, {}, values);
  finding.experiment = experimentOf(view.launch, values, read.site, read.buffer);
  if (finding.experiment && finding.experiment->subjectBuffer >= 0)
    finding.experiment->buffers[finding.experiment->subjectBuffer].isUnwritten = true;
  return finding;
}

bool isLentAt(const Timeline &timeline, const Buffer &buffer, size_t position) {
  return llvm::any_of(timeline.uses, [&](const HostUse &use) {
    return use.buffer == &buffer && use.position == position && use.kind != HostUse::Kind::Keep;
  });
}

/// Whether `use` stores a constant to a buffer of one element, if a thread's data passes a test.
bool raisesFlag(const BufferUse &use, const Buffer &buffer) {
  const Access *store = use.access;
  return store && !store->isAtomic && buffer.bytes.exists() && buffer.bytes.is(store->bytes) &&
         store->value.exists() && store->value.isConstant() &&
         llvm::any_of(conjunctsOf(store->guard), [](Expr test) {
           return test.has(trait::Thread) && test.has(trait::Unreadable) && testsOnlyData(test);
         });
}

/// A flag may hold a copy back until an earlier round has written.
bool mayWaitForLaterRound(const HostEvent &copy, llvm::ArrayRef<BufferUse> uses) {
  return copy.isInLoop && llvm::any_of(uses, [&](const BufferUse &write) {
           return write.isWrite && write.event && write.event->isInLoop &&
                  !assuming(write.event->guard, copy.guard).is(1);
         });
}

void checkDeviceBuffer(CheckContext &context, const Timeline &timeline, const Buffer &buffer,
                       const BufferUses &allUses) {
  const llvm::ArrayRef<BufferUse> uses = allUses.find(&buffer)->second;
  size_t unseen = firstUnseenUse(timeline, buffer);
  // The host may write managed memory through a copy of the pointer that the model has lost.
  if (buffer.kind == Buffer::Kind::Managed)
    for (const HostUse &use : timeline.uses)
      if (use.buffer == &buffer && use.kind == HostUse::Kind::Keep)
        unseen = std::min(unseen, use.position);
  for (const auto [position, event] : llvm::enumerate(timeline.events))
    if (event.kind == HostEvent::Kind::Write && event.buffer == &buffer)
      unseen = std::min(unseen, position);
  const BufferUse *flagging = nullptr;
  for (const BufferUse &use : uses) {
    // No kernel can clear what its atomics add to, whatever else it does out of view.
    const bool isSeen =
        use.position < unseen || (use.position == unseen && use.access && use.access->accumulates &&
                                  !isLentAt(timeline, buffer, unseen));
    if (!isSeen || !use.event)
      return;
    if (use.isWrite && !(use.access && reads(*use.access))) {
      if (!raisesFlag(use, buffer) || (flagging && flagging->access->value != use.access->value))
        return;
      flagging = &use;
      continue;
    }
    std::optional<Finding> finding;
    if (use.access) {
      finding = flagging ? std::nullopt : readByKernel(context, use);
    } else if (mayWaitForLaterRound(*use.event, uses)) {
      return;
    } else if (context.solver.solve(
                   inFirstRound(withoutUnreadable(use.event->condition) && use.bytes > 0))) {
      finding = findingAt(*use.site);
      finding->message =
          formatv(flagging ? "{0} is copied, and only some data makes a kernel write it"
                           : "{0} is copied before anything has written it",
                  quotedName(buffer));
      if (flagging)
        finding->notes.push_back({*flagging->site->place, "it is written here"});
    }
    if (!finding)
      continue;
    if (!(use.access && use.access->accumulates) &&
        isRunForItsTime(timeline, use.position, allUses))
      finding->severity = Severity::Note;
    finding->confidence = flagging ? Confidence::Likely : Confidence::Proven;
    finding->explanation =
        "new device memory holds whatever was there before, which is often zero only by luck";
    finding->advice = buffer.isTensor
                          ? "make the tensor with zeros, or assign where the kernel now adds"
                          : "fill it or copy to it first, or assign where the kernel now adds";
    finding->notes.push_back({*buffer.site->place, "it is allocated here"});
    return context.report(Name, std::move(*finding));
  }
}

} // namespace

void checkUninitializedRead(CheckContext &context) {
  for (const Timeline &timeline : context.program.timelines) {
    // Code that was passed over may fill any buffer.
    if (!timeline.returns.exists())
      continue;
    const auto uses = usesIn(timeline);
    for (const HostEvent &event : timeline.events)
      if (event.kind == HostEvent::Kind::Allocate && uses.contains(event.buffer) &&
          (event.buffer->kind == Buffer::Kind::Device ||
           event.buffer->kind == Buffer::Kind::Managed || event.buffer->isTensor) &&
          !event.buffer->isInterchanged)
        checkDeviceBuffer(context, timeline, *event.buffer, uses);
  }
  for (const LaunchView *view : context.kernelRuns())
    checkUnwrittenShared(context, *view);
}

} // namespace dcu
