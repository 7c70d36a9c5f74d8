// `low-occupancy`: a launch's shared memory or block shape leaves a compute unit mostly empty.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "low-occupancy";
constexpr int64_t SevereWaves = 8;
constexpr int64_t LowWaves = 16;
/// A smaller grid would not fill the device's units whatever they held.
constexpr int64_t TypicalUnits = 64;

void checkLaunch(CheckContext &context, const LaunchView &view, const ComputeUnit &unit) {
  const Launch &launch = view.launch;
  const Target &target = context.program.target;
  const int64_t threads = launch.threadsPerBlock().constant().value_or(0);
  const int64_t bytes = sharedBytesOf(launch);
  if (threads <= 0 || threads > target.maxThreadsPerBlock || bytes <= 0 || bytes > unit.sharedBytes)
    return;
  const int64_t wavesPerBlock = llvm::divideCeilSigned(threads, int64_t{target.wavefront});
  const int64_t byShape =
      std::min<int64_t>(unit.waves / wavesPerBlock, wavesPerBlock > 1 ? unit.blocks : unit.waves);
  const int64_t byMemory =
      unit.sharedBytes / static_cast<int64_t>(llvm::alignTo(bytes, unit.sharedBytesStep));
  const int64_t blocks = std::min(byShape, byMemory);
  const int64_t waves = blocks * wavesPerBlock;
  if (waves > LowWaves || view.scenarios().empty())
    return;
  const Expr grid = launch.grid[0].value * launch.grid[1].value * launch.grid[2].value;
  // A grid that only the device sizes is made to fill it once.
  const bool isSmall = grid.isConstant() ? grid.constantPart() <= blocks * TypicalUnits
                                         : llvm::all_of(symbolsIn(grid, ~Traits{0}), [](Expr size) {
                                             return size.has(trait::DeviceProperty);
                                           });

  Finding finding = findingAt(*launch.site, launch);
  finding.severity = waves <= SevereWaves && !isSmall ? Severity::Warning : Severity::Note;
  finding.confidence = Confidence::Proven;
  finding.message =
      formatv("shared memory leaves room for {0} of a compute unit's {1} waves", waves, unit.waves);
  finding.explanation = formatv("a block of {0} takes {1} bytes, and a unit has {2}",
                                counted(wavesPerBlock, "wave"), bytes, unit.sharedBytes);
  const int64_t wanted = llvm::divideCeilSigned(LowWaves + 1, wavesPerBlock);
  finding.advice = formatv("keep a block to {0} bytes of shared memory, or give it more threads",
                           llvm::alignDown(unit.sharedBytes / wanted, unit.sharedBytesStep));
  finding.witness = {{"waves_per_unit", waves},
                     {"blocks_per_unit", blocks},
                     {"shared_bytes", bytes},
                     {"block_threads", threads}};
  if (launch.run) {
    finding.cause = *launch.run->place;
    for (const Buffer *array : launch.run->sharedArrays)
      finding.notes.push_back(
          {*array->site->place, formatv("'{0}' is declared here", array->name)});
  }
  context.report(Name, std::move(finding));
}

} // namespace

void checkLowOccupancy(CheckContext &context) {
  if (const std::optional<ComputeUnit> unit = computeUnitOf(context.program.target))
    for (const LaunchView &view : context.launches())
      if (!view.isStandIn())
        checkLaunch(context, view, *unit);
}

} // namespace dcu
