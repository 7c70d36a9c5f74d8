// `launch-limits`: the device refuses a launch, as it is fixed or for some size that the code
// accepts.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/SizeLimits.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

struct Excess {
  std::string message;
  std::string advice;
  Witness witness;
};

std::optional<Excess> checkBlock(const Launch &launch, const Target &target) {
  if (const int64_t depth = launch.block[2].value.constant().value_or(0);
      depth > maxBlockDepth(target) && depth <= target.maxThreadsPerBlock)
    return Excess{formatv("the block has {0} threads along z, over the limit of {1}", depth,
                          maxBlockDepth(target)),
                  "put this side on x or y",
                  {{"blockDim.z", depth}}};
  const auto outside = [&](const std::string &shape, int64_t threads) {
    return Excess{formatv("a block of {0} threads is outside the limits of 1 to {1}", shape,
                          target.maxThreadsPerBlock),
                  "choose a block inside the limits, and size the grid to match",
                  {{"block_threads", threads}}};
  };
  const Expr count = launch.threadsPerBlock();
  if (count.traits() == trait::Input && count.usualRange().low > target.maxThreadsPerBlock)
    return outside(toString(count), count.usualRange().low);
  const std::optional<int64_t> threads = count.constant();
  if (!threads || (*threads > 0 && *threads <= target.maxThreadsPerBlock))
    return std::nullopt;
  return outside(shapeText(launch.block, {}), *threads);
}

std::optional<Excess> checkGrid(const Launch &launch, const Target &target, unsigned axis) {
  const std::optional<int64_t> blocks = launch.grid[axis].value.constant();
  if (!blocks)
    return std::nullopt;
  const char name = "xyz"[axis];
  const Witness witness{{formatv("gridDim.{0}", name), *blocks}};
  // A count that was rounded down to nothing is `grid-floor-division`'s to report.
  if (*blocks == 0 && launch.run && !roundingsIn(launch.grid[axis].derivation).empty() &&
      !roundingsIn(launch.grid[axis].derivation).front().extent.is(0))
    return std::nullopt;
  if (*blocks <= 0)
    return Excess{formatv("the grid has no blocks along {0}", name),
                  "give every dimension at least 1, or skip the launch", witness};
  const int64_t side = std::max<int64_t>(launch.block[axis].value.constant().value_or(1), 1);
  const int64_t limit = maxBlocks(target, axis, side);
  if (*blocks <= limit)
    return std::nullopt;
  return Excess{
      formatv("the grid has {0} blocks along {1}, over the limit of {2}", *blocks, name, limit),
      "use fewer blocks, and loop over the rest in the kernel", witness};
}

std::optional<Excess> checkShared(const Launch &launch, const Program &program) {
  const Target &target = program.target;
  const int64_t total = sharedBytesOf(launch);
  const int64_t limit = sharedLimitFor(launch, program);
  if (total <= limit)
    return std::nullopt;
  return Excess{formatv("a block needs {0} bytes of shared memory, and {1} has {2}", total,
                        target.name, limit),
                "use smaller tiles, or fewer of them",
                {{"shared_bytes", total}}};
}

/// A side that has a low limit is a size that was lost, or is made of sizes that cannot be read.
bool hasUnreadSize(const Launch &launch, const Target &target) {
  const auto isUnreadCount = [](const Quantity &side) {
    return side.value.has(trait::Unreadable) && !roundingsIn(side.derivation).empty();
  };
  const auto isUnreadRows = [&](const Quantity &side) {
    return isUnreadCount(side) || llvm::any_of(choicesOf(side.value), [](Expr rows) {
             return rows.has(trait::Unreadable) && rows.op() == Op::Product;
           });
  };
  return llvm::any_of(launch.block, isUnreadCount) || launch.threadsPerBlock().has(trait::Lost) ||
         (target.vendor == Target::Vendor::Nvidia &&
          llvm::any_of(llvm::drop_begin(launch.grid), isUnreadRows));
}

void reportLimitsOnSizes(CheckContext &context, const LaunchView &view) {
  for (Finding &finding : limitsOnSizes(context, view))
    context.report("launch-limits", std::move(finding));
}

} // namespace

void checkLaunchLimits(CheckContext &context) {
  const Target &target = context.program.target;
  for (const LaunchView &view : context.launches()) {
    const Launch &launch = view.launch;
    std::optional<Excess> excess = checkBlock(launch, target);
    for (unsigned axis = 0; axis < 3 && !excess; ++axis)
      excess = checkGrid(launch, target, axis);
    excess = excess ? excess : checkShared(launch, context.program);
    if (view.isStandIn())
      continue;
    if (!excess)
      reportLimitsOnSizes(context, view);
    // A test of the device's properties is how a program keeps to the limits of each.
    if (!excess || launch.condition.has(trait::DeviceProperty) ||
        (view.scenarios().empty() && !context.solver.solve(view.happens())))
      continue;
    Finding finding = findingAt(*launch.site, launch);
    finding.severity = Severity::Error;
    finding.confidence = Confidence::Proven;
    finding.message = excess->message;
    finding.explanation = "the launch fails, and the kernel does not run";
    finding.advice = excess->advice;
    finding.witness = excess->witness;
    context.report("launch-limits", std::move(finding));
  }
  const auto checkGuess = [&](const LaunchView &view) {
    if (view.launch.hasGuessedSizes && !view.isStandIn())
      reportLimitsOnSizes(context, view);
  };
  for (const LaunchView *view : context.kernelRunsAndGuesses()) {
    checkGuess(*view);
    if (!view->launch.hasGuessedSizes && hasUnreadSize(view->launch, target))
      checkGuess(context.forAnyUnknowns(*view));
  }
}

} // namespace dcu
