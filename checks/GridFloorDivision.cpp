// `grid-floor-division`: a block count or a vector count is rounded down, and nothing else sees
// to the elements that are left over.

#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/GridExtent.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Gap.h"
#include "checks/support/GuardFix.h"
#include "checks/support/Tail.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "grid-floor-division";
/// The blocks that a flattened grid would gain if its count were one more.
std::array<int64_t, 3> missingBlocks(const LaunchView &view, const Gap &gap) {
  std::array<int64_t, 3> missing{};
  if (gap.isFlattened)
    missing[*gap.axis] =
        gap.scenario->valueOf(view.launch.grid[*gap.axis].value / gap.rounding.division->value)
            .value_or(0);
  return missing;
}

Finding describe(CheckContext &context, const LaunchView &view, const Gap &gap) {
  const Launch &launch = view.launch;
  const Assignment &values = gap.scenario->inputs;
  const Buffer &buffer = *gap.access->buffer;
  const std::string name = nameIn(launch, buffer);
  const int64_t left = gap.extent - gap.covered;
  Finding finding{.place = *gap.rounding.division->place};
  noteLaunch(finding, launch);
  finding.witness = witnessOf(launch, {gap.rounding.extent, gap.rounding.piece}, values);
  const bool isNearest = gap.rounding.direction == Rounding::Direction::Nearest;
  finding.message = formatv(
      "the {0} is rounded {1}, so the last elements of '{2}' are not processed",
      gap.axis ? "block count" : "vector count", isNearest ? "to the nearest" : "down", name);
  finding.explanation = formatv("{0}the launch covers {1} of {2} elements{3}, and leaves {4} out",
                                withClause(finding.witness), gap.covered, gap.extent,
                                gap.axis && !gap.isFlattened && !launch.grid[1].value.is(1)
                                    ? formatv(" along {0}", "xyz"[*gap.axis]).str()
                                    : "",
                                left);
  finding.advice = gap.axis
                       ? "round up, as in '(n + b - 1) / b', and guard the index in the kernel"
                       : "process the remaining elements one by one, or check that there are none";
  finding.witness.emplace_back("unprocessed", left);
  if (buffer.hasReadableSize() && !launch.hasGuessedSizes) {
    finding.severity = Severity::Error;
    finding.confidence = Confidence::Proven;
    const int64_t unit = elementBytesOf(launch, buffer, gap.access->bytes);
    noteAllocation(finding, buffer, name,
                   counted(gap.scenario->valueOf(buffer.bytes).value_or(0) / unit, "element"));
  }
  finding.experiment = experimentOf(launch, values, nullptr, &buffer);
  if (finding.experiment && finding.experiment->subjectBuffer >= 0) {
    finding.experiment->isWrite = gap.access->isWrite;
    noteUnreadStride(*launch.run, *gap.access, *finding.experiment);
    Experiment::Buffer &subject = finding.experiment->buffers[finding.experiment->subjectBuffer];
    if (gap.axis)
      inferSubjectSize(context.solver, view, values, buffer, *finding.experiment,
                       missingBlocks(view, gap));
    else if (subject.inferred)
      subject.bytes = gap.extent * subject.elementBytes;
  }
  return finding;
}

/// Whether one more block would stay inside the extent by the kernel's own guards.
bool isGuardedForExtraBlock(Solver &solver, const LaunchView &view, const Gap &gap) {
  const Launch &launch = view.launch;
  const KernelRun &run = *launch.run;
  const unsigned axis = *gap.axis;
  const Scenario &scenario = *gap.scenario;
  const int64_t piece = scenario.valueOf(gap.rounding.piece).value_or(0);
  return run.isComplete && llvm::all_of(run.accesses, [&](const Access &access) {
           if (!access.offset.has(trait::block(axis)) || access.buffer->isShared())
             return true;
           const Expr runs = scenario(view.isThreadOfAnyBlock(axis) && access.guard) &&
                             equal(run.blockIndex[axis], gap.covered / piece);
           const Expr bytes = access.buffer->bytes;
           const auto coordinate =
               coordinateIn(scenario(offsetFromArgument(launch, access)), run, axis, piece);
           if (coordinate)
             return solver.solve(runs && coordinate->position >= gap.extent).isImpossible();
           // An array with an entry for each block has to grow with the grid.
           return bytes.exists() && anyStep(gap.rounding.division, [&](const Derivation &division) {
                    return !division.value.isConstant() && exactQuotient(bytes, division.value);
                  });
         });
}

std::optional<Fix> fixFor(CheckContext &context, const LaunchView &view, const Gap &gap) {
  const Derivation &division = *gap.rounding.division;
  if (!gap.axis || gap.isFlattened || view.launch.hasGuessedSizes || division.roundedUp.empty() ||
      gap.rounding.direction != Rounding::Direction::Down)
    return std::nullopt;
  // Any other launch that this division sizes would get a block more too.
  for (const LaunchView &other : context.launches())
    for (const Quantity &side : other.launch.grid)
      if (other.launch.kernelName != view.launch.kernelName &&
          anyStep(side.derivation, [&](const Derivation &step) { return gap.rounding.isAt(step); }))
        return std::nullopt;
  Fix fix{"round the block count up", {{*division.place, division.roundedUp.str()}}};
  if (isGuardedForExtraBlock(context.solver, view, gap))
    return fix;
  const std::optional<Edit> guard = guardEdit(context, view, *gap.axis);
  const bool onlyElementwise = llvm::all_of(view.launch.run->accesses, [&](const Access &access) {
    return !access.offset.has(trait::block(*gap.axis)) ||
           access.offset.has(trait::thread(*gap.axis));
  });
  if (!guard || !onlyElementwise)
    return std::nullopt;
  fix.message += ", and return from the threads past the end";
  fix.edits.push_back(*guard);
  return fix;
}

void noteEmptyGrid(CheckContext &context, const LaunchView &view, unsigned axis,
                   const Rounding &rounding) {
  const Expr blocks = view.launch.grid[axis].value;
  if (rounding.direction != Rounding::Direction::Down || !rounding.division->place ||
      view.launch.hasGuessedSizes || !stridesOverGrid(*view.launch.run, axis) ||
      view.doubts(blocks) || blocks.has(trait::Unreadable | trait::DeviceProperty))
    return;
  const Solution empty = context.solver.solve(view.happens() && equal(blocks, 0) &&
                                              rounding.extent >= 1 && rounding.piece >= 1);
  if (!empty)
    return;
  Finding finding{.severity = Severity::Note, .place = *rounding.division->place};
  noteLaunch(finding, view.launch);
  finding.witness = witnessOf(view.launch, {}, empty.values);
  finding.message = "the block count is rounded down, and can be 0";
  finding.explanation = withClause(finding.witness) + "the grid is empty and the launch fails";
  finding.advice = "round up, or launch at least one block";
  context.report(Name, std::move(finding));
}

} // namespace

void checkGridFloorDivision(CheckContext &context) {
  for (const LaunchView *view : context.kernelRunsAndGuesses()) {
    for (unsigned axis = 0; axis < 3; ++axis)
      for (const Rounding &rounding : roundingsIn(view->launch.grid[axis].derivation))
        noteEmptyGrid(context, *view, axis, rounding);
    // The sides of one grid that are written on one line are one mistake.
    std::map<std::pair<std::string, unsigned>, Finding> byLine;
    for (const Gap &gap : gapsIn(context, *view)) {
      const Place &place = *gap.rounding.division->place;
      const auto [entry, isFirst] = byLine.try_emplace({place.file, place.line});
      Finding &finding = entry->second;
      if (isFirst)
        finding = describe(context, *view, gap);
      else if (place != finding.place)
        finding.notes.push_back(
            {place, formatv("the count along {0} is rounded down too", "xyz"[*gap.axis])});
      if (std::optional<Fix> fix = fixFor(context, *view, gap); fix && finding.fixes.empty())
        finding.fixes.push_back(std::move(*fix));
    }
    for (auto &[line, finding] : byLine)
      context.report(Name, std::move(finding));
  }
}

} // namespace dcu
