// `missing-bounds-check` and `out-of-bounds`: one search, and two names for what it finds.

#include "analysis/obligations/witness/GridExtent.h"
#include "analysis/obligations/witness/Overrun.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/LateTests.h"
#include "checks/support/RoundSizes.h"
#include "checks/support/ShortAllocation.h"
#include "checks/support/Staging.h"
#include "checks/support/UnseenGrid.h"
#include "checks/support/WrappedIndex.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <map>
#include <set>

namespace dcu {
namespace {

using llvm::formatv;
using Basis = Overrun::Basis;

std::string span(int64_t first, int64_t last) {
  return first == last ? std::to_string(first) : formatv("{0}..{1}", first, last).str();
}

/// The least and the greatest `reach` among the threads that overrun.
std::pair<int64_t, int64_t> reachOf(Solver &solver, const Overrun &overrun) {
  // Keep to the witness's own iteration of any host loop.
  Expr threads = overrun.threads;
  for (const Expr counter : symbolsIn(threads, trait::HostCounter))
    threads = threads && equal(counter, overrun.values.lookup(counter));
  const auto extreme = [&](Expr objective) {
    const Solution start{Solution::Verdict::Possible, overrun.values};
    return valueAt(overrun.reach, solver.minimize(threads, objective, start).values).value_or(0);
  };
  return {extreme(overrun.reach), extreme(-overrun.reach)};
}

std::string adviceFor(const Overrun &overrun) {
  const Buffer &buffer = *overrun.access->buffer;
  if (buffer.kind == Buffer::Kind::DynamicShared)
    return "pass the bytes that the kernel uses as the launch's third argument";
  if (buffer.isDeclaredArray())
    return "size the array for the largest index, or keep the index below its length";
  if (overrun.isBeforeStart)
    return "keep out the threads whose index is negative, or clamp it to 0";
  return overrun.isGuarded ? "guard the index that is used here, with the length of this buffer"
                           : "compare the index with the element count before the first access, as "
                             "in 'if (i < n)'";
}

void describeAgainstAllocation(Finding &finding, CheckContext &context, const LaunchView &view,
                               const Overrun &overrun, const std::string &opening) {
  const Access &access = *overrun.access;
  const std::string name = nameIn(view.launch, *access.buffer);
  // A variable that is read as a wider type is still one element.
  const int64_t unit = elementBytesOf(
      view.launch, *access.buffer,
      overrun.limit > 0 ? std::min<int64_t>(access.bytes, overrun.limit) : access.bytes);
  const auto [lowest, highest] = reachOf(context.solver, overrun);
  const int64_t length = overrun.limit / unit;
  int64_t first = llvm::divideFloorSigned(lowest, unit);
  int64_t last = llvm::divideFloorSigned(highest + access.bytes - 1, unit);
  if (overrun.isBeforeStart)
    last = std::min<int64_t>(last, -1);
  else
    first = std::max(first, length);
  const char *verb = access.isWrite ? "write" : "read";
  const char *why = overrun.isGuarded ? "" : ": the thread index is not checked";
  finding.message =
      formatv("{0} {1} '{2}'{3}", verb,
              overrun.isBeforeStart ? "before the start of" : "past the end of", name, why);
  finding.explanation =
      formatv("{0} {1}s {2} {3} of '{4}', which has {5}", opening, verb,
              first == last ? "element" : "elements", span(first, last), name, length);
  finding.witness.emplace_back("first_index", first);
  finding.witness.emplace_back("elements", length);
  noteAllocation(finding, *access.buffer, name, counted(length, "element"));
  if (!overrun.mayBreakContract && !view.isStandIn()) {
    finding.severity = Severity::Error;
    finding.confidence = Confidence::Proven;
  }
}

std::string pastDataMessage(const std::string &name, const Overrun &overrun) {
  return formatv("{0} of '{1}' by threads past the end of the data: {2}",
                 overrun.access->isWrite ? "write" : "read", name,
                 overrun.isGuarded ? "the guard lets them through"
                                   : "the thread index is not checked");
}

/// Some launch in the file counts on data that fills its blocks.
bool expectsWholeBlocks(const Program &program) {
  return llvm::any_of(program.launches, [](const Launch *launch) {
    return llvm::any_of(roundingsIn(launch->grid[0].derivation), [&](const Rounding &rounding) {
      return rounding.direction == Rounding::Direction::Down &&
             rounding.division->value == launch->grid[0].value;
    });
  });
}

void describeAgainstGrid(Finding &finding, CheckContext &context, const LaunchView &view,
                         const Overrun &overrun, const std::string &opening) {
  const Access &access = *overrun.access;
  const std::string name = nameIn(view.launch, *access.buffer);
  const char *verb = access.isWrite ? "write" : "read";
  const auto [first, last] = reachOf(context.solver, overrun);
  finding.message = pastDataMessage(name, overrun);
  finding.explanation = formatv("{0} covers {1} along {2}, and '{3}' is still {4} at {5} {6}",
                                opening, counted(overrun.limit, "element"), "xyz"[*overrun.axis],
                                name, access.isWrite ? "written" : "read",
                                first == last ? "position" : "positions", span(first, last));
  finding.witness.emplace_back("first_position", first);
  if (overrun.basis == Basis::NoLaunch) {
    finding.message =
        formatv("{0} of '{1}' at a global thread index that is never checked", verb, name);
    finding.explanation = "no launch is in view; unless every grid fits the data exactly, the last "
                          "block's spare threads go past its end";
    finding.unlessLaunched = view.launch.kernelName;
    finding.witness = {{"elements", overrun.limit}, {"first_position", first}};
    if (view.sizeTests().empty() && expectsWholeBlocks(context.program))
      finding.severity = Severity::Note;
  }
}

void describeAgainstGuard(Finding &finding, const LaunchView &view, const Overrun &overrun) {
  const Access &access = *overrun.access;
  const std::string name = nameIn(view.launch, *access.buffer);
  const char *verb = access.isWrite ? "write" : "read";
  const char *done = access.isWrite ? "written" : "read";
  const int64_t position = valueAt(overrun.reach, overrun.values).value_or(0);
  const Site *test = overrun.bound->site;
  finding.witness.clear();
  if (overrun.isBeforeStart) {
    finding.message = formatv("{0} before the start of '{1}'", verb, name);
    finding.explanation =
        formatv("the guard admits the first thread, and '{0}' is {1} at position {2}", name, done,
                position);
  } else {
    addInputs(finding.witness, {overrun.bound->end, access.guard}, overrun.values);
    if (view.isStandIn())
      dropMadeUpShape(finding.witness, view.launch);
    finding.message = pastDataMessage(name, overrun);
    finding.explanation =
        formatv("{0}the {1} is for {2}, and '{3}' is still {4} at position {5}",
                withClause(finding.witness), test || overrun.isGuarded ? "guard" : "rounded count",
                counted(overrun.limit, "element"), name, done, position);
  }
  finding.witness.emplace_back("first_position", position);
  if (test)
    finding.notes.insert(finding.notes.begin(), {*test->place, "the guard is here"});
  deferToLaunch(finding, view.launch);
}

const char *checkOf(const Overrun &overrun) {
  return overrun.isGuarded ? "out-of-bounds" : "missing-bounds-check";
}

/// See `Finding::fault`.
std::string faultOf(const LaunchView &view, const Overrun &overrun) {
  const Place &kernel = *view.launch.run->place;
  return formatv("{0}:{1}:{2}:{3}:{4}", kernel.file, kernel.line, kernel.column, checkOf(overrun),
                 overrun.access->buffer->isDeclaredArray());
}

Finding describe(CheckContext &context, const LaunchView &view, const Overrun &overrun) {
  const Launch &launch = view.launch;
  const Access &access = *overrun.access;
  Finding finding = findingAt(*access.site, launch);
  const Expr bytes = overrun.basis == Basis::Allocation ? access.buffer->bytes : 0;
  finding.witness =
      witnessOf(launch, {bytes, access.offset, launch.threadsPerBlock()}, overrun.values);
  if (overrun.mayBreakContract && access.buffer->isDeclaredArray())
    addInputs(finding.witness, access.guard, overrun.values);
  const std::string opening =
      formatv("{0}the launch of {1} blocks of {2} threads", withClause(finding.witness),
              shapeText(launch.grid, overrun.values), shapeText(launch.block, overrun.values));
  if (overrun.basis == Basis::Allocation)
    describeAgainstAllocation(finding, context, view, overrun, opening);
  else if (overrun.bound)
    describeAgainstGuard(finding, view, overrun);
  else
    describeAgainstGrid(finding, context, view, overrun, opening);
  finding.advice = adviceFor(overrun);
  finding.fault = faultOf(view, overrun);

  finding.experiment = experimentOf(launch, overrun.values, access.site, access.buffer);
  if (finding.experiment && overrun.bound) {
    finding.experiment->obstacle =
        formatv("the size of '{0}' is not in view", nameIn(launch, *access.buffer));
  } else if (finding.experiment && overrun.shownFor == Overrun::Case::FreeData) {
    finding.experiment->obstacle = "the index needs data that reaches the kernel's limit for it";
  } else if (finding.experiment) {
    finding.experiment->isWrite = access.isWrite;
    noteUnreadStride(*launch.run, access, *finding.experiment);
    inferSubjectSize(context.solver, view, overrun.values, *access.buffer, *finding.experiment);
    if (const int subject = finding.experiment->subjectBuffer;
        subject >= 0 && overrun.basis == Basis::Allocation)
      finding.experiment->buffers[subject].bytes = overrun.limit;
    plantLoadedValues(context.solver, launch, access, overrun.values, *finding.experiment);
  }
  if (!overrun.isGuarded && overrun.axis && overrun.shownFor == Overrun::Case::Whole &&
      !launch.hasGuessedSizes)
    finding.fixes = context.mender.guard(context, view, access, *overrun.axis);
  return finding;
}

bool isOnSameLine(const Access &a, const Access &b) {
  return a.site->caller == b.site->caller && a.site->place->line == b.site->place->line;
}

/// Whether mending `first` is likely to mend `later` too.
bool sharesCause(Solver &solver, const Overrun &first, const Overrun &later) {
  const Buffer &a = *first.access->buffer;
  const Buffer &b = *later.access->buffer;
  if (a.isDeclaredArray() != b.isDeclaredArray())
    return false;
  return &a == &b || first.access->guard == later.access->guard ||
         !solver.solve(first.threads && later.threads).isImpossible();
}

std::vector<Overrun> causesAmong(Solver &solver, llvm::ArrayRef<Overrun> overruns) {
  std::vector<Overrun> causes;
  for (const Overrun &overrun : overruns) {
    const Access &access = *overrun.access;
    const auto same = llvm::find_if(
        causes, [&](const Overrun &cause) { return sharesCause(solver, cause, overrun); });
    if (same == causes.end())
      causes.push_back(overrun);
    else if (access.isWrite && !same->access->isWrite && overrun.basis <= same->basis &&
             isOnSameLine(*same->access, access) && !same->isBeforeStart)
      *same = overrun;
  }
  return causes;
}

} // namespace

void checkBounds(CheckContext &context) {
  // Another launch of the same kernel may fail first at another access, for the same reason.
  std::map<std::string, const LaunchView *> owners;
  for (const auto &[view, overruns] : context.obligations.launches()) {
    std::set<Place> shown;
    for (const Overrun &overrun : causesAmong(context.solver, overruns)) {
      const Place &place = *overrun.access->site->place;
      const LaunchView *&owner = owners[faultOf(view, overrun)];
      if (!owner || (owner == &view && overrun.isGuarded) ||
          (overrun.basis == Basis::Allocation && context.hasReported(checkOf(overrun), place))) {
        context.report(checkOf(overrun), describe(context, view, overrun));
        shown.insert(place);
      }
      owner = owner ? owner : &view;
    }
    for (const Overrun &overrun : overruns)
      if (shown.insert(*overrun.access->site->place).second)
        context.reportInReserve(checkOf(overrun), describe(context, view, overrun));
  }
  for (Finding &finding : uncheckedInUnseenGrids(context))
    context.report("missing-bounds-check", std::move(finding));
  for (const auto &[view, overruns] : context.obligations.launches())
    for (const auto find : {uncheckedBesideIgnoredSize, uncheckedOnOneAxis})
      if (std::optional<Finding> finding = overruns.empty() ? find(view) : std::nullopt;
          finding && !context.hasReported("missing-bounds-check", finding->place))
        context.report("missing-bounds-check", std::move(*finding));
  for (const LaunchView *view : context.kernelRuns()) {
    for (Finding &note : roundSizeNotes(context, *view, Rounding::Direction::Up))
      context.report("missing-bounds-check", std::move(note));
    for (const std::optional<Finding> &finding :
         {accessBeforeSignTest(*view), readBeforeEndTest(context.solver, *view),
          unsignedStepBack(context, *view)})
      if (finding && !context.hasReported("out-of-bounds", finding->place))
        context.report("out-of-bounds", *finding);
  }
  for (Finding &finding : shortAllocations(context))
    context.report("out-of-bounds", std::move(finding));
}

} // namespace dcu
