// `incomplete-grid`: the kernel's guard admits elements that no thread of the launch reaches.

#include "analysis/obligations/witness/Coordinate.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/IdleAxis.h"
#include "checks/support/LaneGroups.h"
#include "checks/support/Miscount.h"
#include "checks/support/Shortfall.h"
#include "checks/support/Staging.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

const char *adviceFor(const Launch &launch, const Shortfall &shortfall) {
  const Expr position = shortfall.test->position;
  if (shortfall.isPartialRun)
    return "process the remaining elements one by one, or check that there are none";
  if (shortfall.tiedTo)
    return "take the block's and the thread's index of each coordinate from one axis";
  if (hasAxesSwapped(launch, *shortfall.test))
    return "put the count of blocks for this bound on the axis that the kernel takes its index "
           "from";
  if (position.has(trait::DeviceCounter))
    return "make the loop's step the number of threads that share it";
  const bool hasBlocks =
      llvm::any_of(launch.grid, [](const Quantity &side) { return !side.value.is(1); });
  if (hasBlocks && !position.has(trait::Block))
    return "add the block's start to the index, as in 'blockIdx.x * blockDim.x + threadIdx.x'";
  return "divide the count in the guard by the block's size for the grid, rounding up, or loop "
         "over the data in the kernel";
}

Finding describe(const LaunchView &view, const Shortfall &shortfall) {
  const Launch &launch = view.launch;
  const Assignment &values = shortfall.scenario.inputs;
  const Buffer &buffer = *shortfall.access->buffer;
  const std::string name = nameIn(launch, buffer);
  Finding finding = findingAt(*launch.site, launch);
  finding.witness = witnessOf(launch, shortfall.test->end, values);
  finding.message = formatv(
      "the launch does not reach all the elements of '{0}' that the kernel's guard admits", name);
  finding.explanation =
      formatv("{0}the guard admits {1}, and in {2} blocks of {3} threads none takes position {4}",
              withClause(finding.witness), counted(shortfall.end, "position"),
              shapeText(launch.grid, values), shapeText(launch.block, values), shortfall.first);
  finding.advice = adviceFor(launch, shortfall);
  finding.witness.insert(finding.witness.end(),
                         {{"first_unprocessed", shortfall.first}, {"elements", shortfall.end}});
  finding.notes.insert(finding.notes.begin(), {*shortfall.test->site->place, "the guard is here"});
  if (shortfall.tiedTo)
    finding.notes.push_back({*shortfall.tiedTo->site->place,
                             "it is left out where this position is 0, as the two share an index"});
  for (unsigned axis = 0; axis < 3; ++axis)
    for (const Rounding &rounding : roundingsIn(launch.grid[axis].derivation))
      if (const Place *count = rounding.division->place;
          count && shortfall.test->position.has(trait::block(axis)) &&
          (count->line != finding.place.line || count->file != finding.place.file))
        finding.notes.push_back({*count, "the blocks are counted here"});
  if (shortfall.mayBreakContract) {
    finding.severity = Severity::Note;
  } else if (buffer.hasReadableSize() && !launch.hasGuessedSizes) {
    finding.confidence = Confidence::Proven;
    noteAllocation(finding, buffer, name, "");
  }
  if (!shortfall.tiedTo)
    finding.experiment = experimentOf(launch, values, nullptr, &buffer);
  if (finding.experiment && finding.experiment->subjectBuffer >= 0) {
    finding.experiment->isWrite = shortfall.access->isWrite;
    Experiment::Buffer &subject = finding.experiment->buffers[finding.experiment->subjectBuffer];
    const Expr perPosition = shortfall.scenario(offsetFromArgument(launch, *shortfall.access) -
                                                shortfall.test->position * shortfall.access->bytes);
    if (subject.inferred && perPosition.is(0))
      subject.bytes = shortfall.end * shortfall.access->bytes;
    else if (subject.inferred)
      finding.experiment->obstacle = formatv("the size of '{0}' is not in view", name);
    noteLayout(view, *shortfall.access, shortfall.scenario, shortfall.end, *finding.experiment);
  }
  return finding;
}

} // namespace

void checkIncompleteGrid(CheckContext &context) {
  for (const LaunchView *view : context.kernelRunsAndGuesses())
    if (const std::optional<Shortfall> shortfall = shortfallOf(context, *view);
        shortfall && (context.program.target.wavefront != Wavefront ||
                      !countsWarpsOnHost(view->launch, *shortfall)))
      context.report("incomplete-grid", describe(*view, *shortfall));
    else if (std::optional<Finding> finding = idleAxisOf(context, *view))
      context.report("incomplete-grid", std::move(*finding));
}

} // namespace dcu
