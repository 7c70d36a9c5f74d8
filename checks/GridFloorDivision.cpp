// `grid-floor-division`: a block count or a vector count is rounded down, and nothing else sees
// to the elements that are left over.

#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/GridExtent.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Gap.h"
#include "checks/support/RoundSizes.h"
#include "checks/support/Staging.h"
#include "checks/support/Tail.h"
#include "checks/support/Threshold.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <numeric>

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

/// What the buffer that is left short adds: certainty, if its size is in view, and an experiment.
void addSubject(Finding &finding, CheckContext &context, const LaunchView &view, const Gap &gap) {
  const Launch &launch = view.launch;
  const Assignment &values = gap.scenario->inputs;
  const Buffer &buffer = *gap.access->buffer;
  if (buffer.hasReadableSize() && !launch.hasGuessedSizes) {
    finding.severity = Severity::Error;
    finding.confidence = Confidence::Proven;
    const int64_t unit = elementBytesOf(launch, buffer, gap.access->bytes);
    noteAllocation(finding, buffer, nameIn(launch, buffer),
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
    noteLayout(view, *gap.access, *gap.scenario, gap.extent, *finding.experiment);
  }
}

Finding describe(CheckContext &context, const LaunchView &view, const Gap &gap) {
  const Launch &launch = view.launch;
  const Assignment &values = gap.scenario->inputs;
  const std::string elements =
      gap.access ? "elements of '" + nameIn(launch, *gap.access->buffer) + "'" : "elements";
  const int64_t left = gap.extent - gap.covered;
  Finding finding{.place = *gap.rounding.division->place};
  noteLaunch(finding, launch);
  finding.witness = witnessOf(launch, {gap.rounding.extent, gap.rounding.piece}, values);
  const bool isNearest = gap.rounding.direction == Rounding::Direction::Nearest;
  finding.message = formatv("the {0} is rounded {1}, so the last {2} are not processed",
                            gap.axis         ? "block count"
                            : gap.isInKernel ? "count of pieces"
                                             : "vector count",
                            isNearest ? "to the nearest" : "down", elements);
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
  if (gap.access)
    addSubject(finding, context, view, gap);
  return finding;
}

/// The kernel does all the work with any grid, or with any up to the cap that the host gives it.
bool loopsOverData(const Launch &launch, unsigned axis) {
  return stridesOverGrid(*launch.run, axis) ||
         (launch.grid[axis].value.op() == Op::Min &&
          llvm::any_of(launch.run->accesses, [&](const Access &access) {
            return access.offset.has(trait::block(axis)) && access.offset.has(trait::DeviceCounter);
          }));
}

/// A quotient that the kernel is held to counts elements, and one that only caps the count is a
/// share of the device.
bool countsBlocks(const Launch &launch, unsigned axis, const Rounding &rounding) {
  return llvm::none_of(
             launch.run->boundTests,
             [&](const BoundTest &test) { return test.end == rounding.division->value; }) &&
         llvm::none_of(roundingsIn(launch.grid[axis].derivation), [&](const Rounding &other) {
           return other.direction == Rounding::Direction::Up &&
                  launch.grid[axis].value.op() == Op::Min;
         });
}

void noteEmptyGrid(CheckContext &context, const LaunchView &view, unsigned axis,
                   const Rounding &rounding) {
  const Expr blocks = view.launch.grid[axis].value;
  if (rounding.direction != Rounding::Direction::Down || !rounding.division->place ||
      !loopsOverData(view.launch, axis) || view.doubts(blocks) ||
      blocks.has(trait::Unreadable | trait::DeviceProperty) ||
      !countsBlocks(view.launch, axis, rounding))
    return;
  // A grid for no data at all is `launch-limits`' to report.
  Expr hasData = 1;
  for (const Expr size : inputsIn(blocks))
    hasData = hasData && (size.range().high > 1 ? size >= 1 : 1);
  const Solution empty = context.solver.solve(
      view.happens() && equal(blocks, 0) && rounding.extent >= 1 && rounding.piece >= 1 && hasData);
  if (!empty)
    return;
  // A program knows its own sizes, but a library's callers bring small ones too.
  const bool isExpected =
      view.launch.hasUnseenCallers || !(blocks + view.happens()).has(trait::Input);
  Finding finding{.severity = isExpected ? Severity::Warning : Severity::Note,
                  .place = *rounding.division->place};
  noteLaunch(finding, view.launch);
  finding.witness = witnessOf(view.launch, {}, empty.values);
  finding.message = "the block count is rounded down, and can be 0";
  finding.explanation = withClause(finding.witness) + "the grid is empty and the launch fails";
  finding.advice = "round up, or launch at least one block";
  context.report(Name, std::move(finding));
}

/// The size is round here or cannot be read, but the code shows that it is meant for others too.
/// `isInner` if it counts the threads that the blocks are then counted from.
void noteIdleCeiling(CheckContext &context, const LaunchView &view, const KernelRun &run,
                     unsigned axis, const Rounding &rounding, bool isInner) {
  if (!rounding.division->isMeantUp || rounding.direction != Rounding::Direction::Down)
    return;
  const Launch &launch = view.launch;
  const Expr blocks = launch.grid[axis].value;
  const Expr count = rounding.division->value;
  // Any other count that can be read is held against the kernel's accesses.
  const bool isCount =
      isInner || (blocks == count
                      ? count.isConstant() || count.has(trait::Unreadable)
                      : blocks.op() == Op::Select && llvm::is_contained(blocks.operands(), count) &&
                            !anyIn(blocks.operand(0), count.traits(), [&](Expr part) {
                              return part == count || part == rounding.extent % rounding.piece;
                            }));
  if (rounding.piece.is(1) || !isCount || stridesOverGrid(run, axis) ||
      context.hasReported(Name, *rounding.division->place) ||
      llvm::none_of(run.boundTests, [&](const BoundTest &test) {
        return test.position.has(trait::block(axis)) &&
               (rounding.extent.isConstant() ? test.end == rounding.extent
                                             : !test.end.isConstant());
      }))
    return;
  const std::optional<int64_t> extent = rounding.extent.constant(),
                               piece = rounding.piece.constant();
  const bool isFixed = extent && piece;
  if (isFixed ? *piece <= 0 || *extent <= 0 || *extent % *piece != 0
              : view.doubts(count) || (rounding.extent % rounding.piece).is(0) ||
                    testsDivisibility(launch.condition, count.traits()))
    return;
  Finding finding{.place = *rounding.division->place};
  noteLaunch(finding, view.launch);
  finding.message = "the block count is rounded down before 'ceil' gets it";
  finding.explanation = "both operands are integers, so no block takes what is left over";
  finding.advice = "round up, as in '(n + b - 1) / b'";
  if (isFixed) {
    finding.explanation =
        formatv("the size is {0} here; for {1}, no thread would take the last element", *extent,
                *extent + 1);
    finding.witness = {{"size", *extent}, {"multiple_of", *piece}};
  }
  context.report(Name, std::move(finding));
}

/// Its own, or if there was no room for one, that of another launch of its kernel. Else null.
const KernelRun *runLike(const Program &program, const Launch &launch) {
  const auto other = llvm::find_if(program.launches, [&](const Launch *one) {
    return one->run && one->kernelName == launch.kernelName;
  });
  return launch.run || other == program.launches.end() ? launch.run : (*other)->run;
}

/// A `float` has 24 bits, so one element more than a multiple of 4 past those is lost.
void noteCountInFloat(CheckContext &context, const LaunchView &view, unsigned axis,
                      const Rounding &rounding) {
  constexpr int64_t ExactInFloat = 1 << 24;
  const Launch &launch = view.launch;
  const Expr size = rounding.extent;
  const int64_t piece = rounding.piece.constant().value_or(0);
  if (rounding.division->kind != Derivation::Kind::DivideUp ||
      !rounding.division->left->isMadeFloat || !rounding.division->place || !size.symbol() ||
      size.traits() != trait::Input || piece < 2 ||
      launch.grid[axis].value != rounding.division->value || axis != 0 ||
      launch.grid[1].value.has(trait::Input) || stridesOverGrid(*launch.run, axis) ||
      view.doubts(size) ||
      llvm::none_of(
          launch.run->boundTests,
          [&](const BoundTest &test) {
            return test.end == size && isGlobalIndex(launch, test.position, axis) &&
                   !test.position.has(trait::DeviceCounter);
          }))
    return;
  const int64_t failing = llvm::alignTo(ExactInFloat, std::lcm(piece, 4)) + 1;
  const Solution witness = context.solver.solve(view.happens() && equal(size, failing));
  if (!witness)
    return;
  if (std::string text = atMostText(launch, size, ExactInFloat); !text.empty())
    context.require(launch, std::move(text));
  Finding finding{.severity = Severity::Note, .place = *rounding.division->place};
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.number.value == size && argument.elementBytes == sizeof(int64_t))
      finding.severity = Severity::Warning;
  });
  noteLaunch(finding, launch);
  addInputs(finding.witness, size, witness.values);
  finding.message = "the block count is computed in 'float', which rounds large sizes down";
  finding.explanation = withClause(finding.witness) + "no thread takes the last element";
  finding.advice = "round up, as in '(n + b - 1) / b'";
  context.report(Name, std::move(finding));
}

} // namespace

void checkGridFloorDivision(CheckContext &context) {
  for (const LaunchView *view : context.kernelRunsAndGuesses()) {
    for (unsigned axis = 0; axis < 3; ++axis)
      for (const Rounding &rounding : roundingsIn(view->launch.grid[axis].derivation))
        noteEmptyGrid(context, *view, axis, rounding);
    for (Finding &note : roundSizeNotes(context, *view, Rounding::Direction::Down))
      context.report(Name, std::move(note));
    // The sides of one grid that are written on one line are one mistake.
    std::map<std::pair<std::string, unsigned>, std::vector<Gap>> byLine;
    for (const Gap &gap : gapsIn(context, *view))
      byLine[{gap.rounding.division->place->file, gap.rounding.division->place->line}].push_back(
          gap);
    for (const auto &[line, gaps] : byLine) {
      Finding finding = describe(context, *view, gaps.front());
      for (const Gap &gap : llvm::drop_begin(gaps))
        if (const Place &place = *gap.rounding.division->place; place != finding.place)
          finding.notes.push_back(
              {place, formatv("the count along {0} is rounded down too", "xyz"[*gap.axis])});
      if (!view->launch.hasGuessedSizes && !gaps.front().isInKernel &&
          llvm::all_of(gaps, std::mem_fn(&Gap::access)))
        finding.fixes = context.mender.roundUp(context, *view, gaps);
      context.report(Name, std::move(finding));
    }
  }
  for (const LaunchView &view : context.launches()) {
    const KernelRun *run = runLike(context.program, view.launch);
    for (unsigned axis = 0; run && axis < 3; ++axis)
      for (const Rounding &rounding : roundingsIn(view.launch.grid[axis].derivation)) {
        noteIdleCeiling(context, view, *run, axis, rounding, /*isInner=*/false);
        for (const Rounding &threads : roundingsIn(rounding.division->left))
          if (threads.division->value == rounding.extent && !rounding.extent.isConstant())
            noteIdleCeiling(context, view, *run, axis, threads, /*isInner=*/true);
        if (view.launch.run)
          noteCountInFloat(context, view, axis, rounding);
      }
  }
}

} // namespace dcu
