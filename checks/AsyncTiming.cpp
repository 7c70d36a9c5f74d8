// `async-timing`: a measured interval does not hold the device work that it is meant to.

#include "analysis/timeline/Ordering.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using llvm::formatv;
using Kind = HostEvent::Kind;

/// The call on the way to `site` that is made in the innermost function that also leads to `other`.
const Site &callBeside(const Site &site, const Site &other) {
  const auto ours = chainOf(&site);
  const auto theirs = chainOf(&other);
  const auto parted = std::mismatch(ours.begin(), ours.end() - 1, theirs.begin(), theirs.end());
  return **parted.first;
}

/// A kernel that does nothing is launched to time the launch itself.
bool isEmpty(const Launch *launch) {
  const KernelRun *run = launch ? launch->run : nullptr;
  return run && run->isComplete && run->accesses.empty() && run->loops.empty() && !run->prints &&
         run->opaqueCallOrders.empty();
}

class TimingCheck {
public:
  TimingCheck(CheckContext &context, const Timeline &timeline)
      : context(context), events(timeline.events), ordering(timeline, context.solver) {
    llvm::copy_if(ordering.queuedWork(), std::back_inserter(work),
                  [&](size_t position) { return !isEmpty(events[position].launch); });
  }

  void run() {
    std::set<std::pair<size_t, size_t>> intervals;
    for (const auto [position, event] : llvm::enumerate(events)) {
      if (event.kind == Kind::Interval && intervals.emplace(event.start, event.end).second)
        checkInterval(event.start, event.end);
      if (event.kind == Kind::ElapsedTime)
        checkElapsedTime(position);
    }
  }

private:
  /// The launches between two positions, or else the fills and asynchronous copies.
  std::vector<size_t> workBetween(size_t start, size_t end) const {
    std::vector<size_t> found;
    for (const bool isKernel : {true, false})
      if (found.empty())
        llvm::copy_if(work, std::back_inserter(found), [&](size_t position) {
          return position > start && position < end && events[position].startsKernel() == isKernel;
        });
    return found;
  }

  /// The program times the launch call, then only waits, and times that too.
  bool measuresLaunchOverhead(size_t start, size_t end) const {
    bool waits = false;
    for (size_t next = end + 1; next < events.size(); ++next) {
      const HostEvent &event = events[next];
      if (event.startsWork() || event.waitsOnTheSide())
        return false;
      waits |= event.waitsOnPurpose();
      if (waits && llvm::any_of(events, [&](const HostEvent &other) {
            return other.kind == Kind::Interval && other.end == next &&
                   (other.start == start || other.start == end);
          }))
        return true;
    }
    return false;
  }

  /// Another timer runs across nothing but the wait for the work.
  bool timesTheWait(size_t end) const {
    const auto mayWork = [](const HostEvent &event) {
      return event.startsWork() || event.waitsOnTheSide() || event.kind == Kind::Opaque;
    };
    return llvm::any_of(events, [&](const HostEvent &other) {
      if (other.kind != Kind::Interval || other.start < end)
        return false;
      const auto inside = events.slice(other.start, other.end - other.start);
      return llvm::any_of(inside, std::mem_fn(&HostEvent::waitsOnPurpose)) &&
             llvm::none_of(inside, mayWork);
    });
  }

  /// A pair of events gives the device's time for the same work.
  bool timesWithEvents(size_t started) const {
    const auto is = [](Kind kind) {
      return [kind](const HostEvent &event) { return event.kind == kind; };
    };
    const auto untilQuery = events.drop_front(started).take_until(is(Kind::ElapsedTime));
    return untilQuery.end() != events.end() &&
           llvm::count_if(untilQuery, is(Kind::RecordEvent)) == 1 &&
           llvm::any_of(events.take_front(started), is(Kind::RecordEvent));
  }

  /// The program has the work's own time from elsewhere, so this is the time of the call.
  bool isDeliberate(size_t start, size_t end, size_t started) const {
    return measuresLaunchOverhead(start, end) || timesTheWait(end) || timesWithEvents(started);
  }

  /// Each round of a long loop waits for the one before, so only a sliver of the work escapes.
  bool isLastOfMany(size_t start, size_t started) const {
    constexpr int64_t Many = 100;
    const HostEvent &last = events[started];
    return last.repeats >= Many &&
           llvm::any_of(events.slice(start, started - start), [&](const HostEvent &event) {
             return event.repeats == last.repeats && event.guard == last.guard &&
                    (event.waitsOnPurpose() || event.waitsOnTheSide());
           });
  }

  void checkInterval(size_t start, size_t end) {
    const std::vector<size_t> inside = workBetween(start, end);
    for (const size_t started : llvm::reverse(inside)) {
      if (!ordering.mayBeRunningAt(started, end, events[start].guard))
        continue;
      blamed.insert(inside.begin(), inside.end());
      if (!isDeliberate(start, end, started) && !isLastOfMany(start, started))
        reportEarlyStop(start, end, started, warmUpOf(start, end, inside));
      return;
    }
    if (const std::optional<size_t> warmUp = warmUpOf(start, end, inside))
      reportEarlyStart(start, end, *warmUp);
  }

  /// The timer starts in a later round of a loop that follows `launch`, and the rounds wait.
  bool startsAfterWarmUpRounds(size_t launch, size_t start, size_t end) const {
    const Expr guard = events[start].guard;
    const auto skipsFirstRound = [&](Expr counter) {
      return !mentions(events[launch].guard, counter) && Substitution(counter, 0)(guard).is(0);
    };
    return llvm::any_of(symbolsIn(guard, trait::HostCounter), skipsFirstRound) &&
           llvm::any_of(events.slice(start, end - start), [](const HostEvent &event) {
             return event.isInLoop && (event.waitsOnPurpose() || event.waitsOnTheSide());
           });
  }

  /// An earlier launch that may still be running when the timer round `inside` starts.
  std::optional<size_t> warmUpOf(size_t start, size_t end, llvm::ArrayRef<size_t> inside) {
    if (inside.empty() || !events[inside.front()].startsKernel())
      return std::nullopt;
    const auto earlier = llvm::reverse(work);
    const auto warmUp = llvm::find_if(earlier, [&](size_t position) {
      return position < start && events[position].startsKernel();
    });
    if (warmUp == earlier.end() || blamed.contains(*warmUp) ||
        startsAfterWarmUpRounds(*warmUp, start, end) ||
        !ordering.mayBeRunningAt(*warmUp, start, events[end].guard))
      return std::nullopt;
    return *warmUp;
  }

  void checkElapsedTime(size_t position) {
    const HostEvent &query = events[position];
    const std::optional<size_t> start = ordering.recordingOf(query.event, position);
    const std::optional<size_t> end = ordering.recordingOf(query.endEvent, position);
    if (!end)
      return;
    const std::vector<size_t> inside = workBetween(start.value_or(*end), *end);
    const auto isOutside = [&](size_t started) {
      return !ordering.precedesOnDevice(started, *end) &&
             ordering.mayBeRunningAt(started, *end, query.guard);
    };
    const HostEvent &subject = events[inside.empty() ? *end : inside.back()];
    Finding finding = findingAbout(query, subject);
    if (ordering.mayBeRunningAt(*end, position)) {
      finding.message = "the time between two events is asked for before the second is waited for";
      finding.explanation = "the call does not wait: it fails with 'not ready', and gives no time";
      finding.advice = formatv("call {0}EventSynchronize on the second event first", prefix());
    } else if (!inside.empty() && llvm::all_of(inside, isOutside)) {
      finding.message = "the events are recorded on another stream than the work between them";
      finding.explanation = "neither stream waits for the other, so the time leaves the work out";
      finding.advice = "record both events on the stream that the work is launched on";
    } else {
      return;
    }
    finding.notes.push_back({*events[*end].site->place, "the second event is recorded here"});
    context.report("async-timing", std::move(finding));
  }

  const char *prefix() const { return context.program.usesCudaNames ? "cuda" : "hip"; }

  static std::string describe(const HostEvent &started) {
    if (!started.startsKernel())
      return started.kind == Kind::Fill ? "the fill" : "the copy";
    if (!started.callee.empty())
      return "the work of '" + started.callee + "'";
    return started.launch && !started.launch->kernelName.empty()
               ? "'" + started.launch->kernelName + "'"
               : "the launched work";
  }

  Finding findingAbout(const HostEvent &reading, const HostEvent &started) {
    const Site &site = callBeside(*reading.site, *started.site);
    Finding finding = findingAt(site);
    finding.confidence = Confidence::Proven;
    if (&site != reading.site)
      finding.notes.push_back({*reading.site->place, "the time is read here"});
    if (const Launch *launch = started.launch) {
      noteLaunch(finding, *launch);
      const llvm::ArrayRef<Scenario> scenarios = context.viewOf(*launch).scenarios();
      if (!scenarios.empty()) {
        finding.witness = witnessOf(*launch, {}, scenarios.front().inputs);
        finding.experiment = experimentOf(*launch, scenarios.front().inputs);
      }
    } else if (started.kind != Kind::RecordEvent) {
      finding.notes.push_back(
          {*started.site->place, started.startedAt ? "called here" : "started here"});
      if (started.startedAt)
        finding.notes.push_back({*started.startedAt, "started here, and not waited for"});
    }
    return finding;
  }

  std::vector<Fix> waitBefore(size_t reading, size_t started) const {
    const Site &read = *events[reading].site;
    const Site &launched = *events[started].site;
    // A wait is for the current device only.
    if (events[started].device != events[reading].device)
      return {};
    return context.mender.wait(context, callBeside(read, launched), callBeside(launched, read),
                               events, reading);
  }

  void reportEarlyStop(size_t start, size_t end, size_t started, std::optional<size_t> warmUp) {
    Finding finding = findingAbout(events[end], events[started]);
    finding.message =
        formatv("the timer stops while {0} may still be running", describe(events[started]));
    finding.explanation = "the call returns at once and nothing waits for its stream, so the "
                          "interval measures the call, not the work";
    finding.notes.push_back(
        {*callBeside(*events[start].site, *events[started].site).place, "the timer starts here"});
    finding.advice = formatv("call {0}DeviceSynchronize() before this reading", prefix());
    finding.fixes = waitBefore(end, started);
    // Without this the interval would still be wrong, at its other end.
    if (warmUp && !finding.fixes.empty())
      for (const Fix &first : waitBefore(start, *warmUp))
        finding.fixes.front().include(first);
    context.report("async-timing", std::move(finding));
  }

  void reportEarlyStart(size_t start, size_t end, size_t warmUp) {
    Finding finding = findingAbout(events[end], events[warmUp]);
    finding.message = formatv("the timer starts while {0}{1} may still be running",
                              events[warmUp].callee.empty() ? "an earlier launch of " : "",
                              describe(events[warmUp]));
    finding.explanation = "nothing waits for that launch, so what is left of it is timed too";
    finding.notes.push_back(
        {*callBeside(*events[start].site, *events[warmUp].site).place, "the timer starts here"});
    finding.fixes = waitBefore(start, warmUp);
    finding.advice = formatv("call {0}DeviceSynchronize() before the timer starts", prefix());
    context.report("async-timing", std::move(finding));
  }

  CheckContext &context;
  llvm::ArrayRef<HostEvent> events;
  Ordering ordering;
  /// The queued work, but for kernels that do nothing.
  std::vector<size_t> work;
  std::set<size_t> blamed;
};

} // namespace

void checkAsyncTiming(CheckContext &context) {
  for (const Timeline &timeline : context.program.timelines)
    TimingCheck(context, timeline).run();
}

} // namespace dcu
