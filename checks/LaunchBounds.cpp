// `launch-bounds`: a block is larger than its kernel was compiled for.

#include "checks/Checks.h"
#include "checks/support/BlockSize.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace dcu {
namespace {

constexpr int64_t DtkDefaultBound = 256;

/// The kernel asks for its block's size, shares nothing in the block, and its grid follows.
bool worksWithAnyBlock(const Launch &launch) {
  const KernelRun &run = *launch.run;
  return run.readsBlockSize && run.sharedArrays.empty() && run.waveOperations.empty() &&
         run.barriers.empty() && run.opaqueCallOrders.empty() &&
         llvm::any_of(roundingsIn(launch.grid[0].derivation), [&](const Rounding &rounding) {
           return rounding.piece == launch.threadsPerBlock();
         });
}

/// The largest block comes first, since one place in a loop or a helper is reported only once.
using LaunchesBySize = std::multimap<int64_t, const LaunchView *, std::greater<>>;

LaunchesBySize launchesBySize(CheckContext &context) {
  LaunchesBySize launches;
  for (const LaunchView &view : context.launches())
    if (const int64_t threads = largestBlockOf(context, view).value_or(0);
        view.launch.run && !view.isStandIn() &&
        threads <= context.program.target.maxThreadsPerBlock)
      launches.emplace(threads, &view);
  return launches;
}

/// The bound has to serve all launches of the kernel.
std::string adviceFor(const Launch &launch, const LaunchesBySize &all) {
  const auto isOfKernel = [&](const auto &other) {
    return *other.second->launch.run->place == *launch.run->place;
  };
  const int64_t threads = llvm::find_if(all, isOfKernel)->first;
  std::string advice = llvm::formatv("declare the kernel with __launch_bounds__({0})", threads);
  if (!launch.run->launchBoundPlace)
    advice += ", or compile all kernels with --gpu-max-threads-per-block=1024";
  return worksWithAnyBlock(launch) ? advice + ", or use a smaller block" : advice;
}

} // namespace

void checkLaunchBounds(CheckContext &context) {
  const Program &program = context.program;
  const bool mayBeDtk = program.target.vendor == Target::Vendor::Hygon;
  const bool isDtk = program.compiledByDtk || (mayBeDtk && program.target.chosenByUser);
  const LaunchesBySize launches = launchesBySize(context);
  for (const auto &[threads, sized] : launches) {
    const LaunchView &view = *sized;
    const Launch &launch = view.launch;
    const Place *declared = launch.run->launchBoundPlace;
    std::optional<int64_t> bound = launch.run->launchBound;
    if (!declared && program.maxThreadsPerBlock)
      bound = *program.maxThreadsPerBlock;
    else if (!declared && (mayBeDtk || isDtk))
      bound = DtkDefaultBound;
    if (!bound || *bound <= 0 || threads <= *bound || view.scenarios().empty())
      continue;

    Finding finding = findingAt(*launch.site, launch);
    finding.witness = {{"block_threads", threads}, {"bound", *bound}};
    finding.message =
        llvm::formatv("a block of {0} threads is above the launch bound of '{1}', {2}", threads,
                      launch.kernelName, *bound);
    finding.advice = adviceFor(launch, launches);
    finding.cause = causeOfBlock(launch);
    if (!declared)
      finding.fixes = context.mender.declareBound(context, view);
    if (declared || program.maxThreadsPerBlock) {
      const bool isFixed = launch.threadsPerBlock().isConstant();
      finding.severity = isFixed ? Severity::Error : Severity::Warning;
      finding.confidence = isFixed ? Confidence::Proven : Confidence::Likely;
      finding.explanation =
          "the kernel's registers are allotted for the bound, so the launch is refused or faults";
    } else {
      finding.severity = isDtk ? Severity::Warning : Severity::Note;
      finding.explanation =
          "DTK compiles a kernel for 256 threads unless it is told otherwise; some "
          "larger launches go on after a warning, and some fault";
    }
    finding.notes.push_back(declared ? Note{*declared, "the bound is set here"}
                                     : Note{*launch.run->place, "the kernel declares no bound"});
    if (launch.threadsPerBlock().isConstant())
      finding.experiment = experimentOf(launch, view.scenarios().front().inputs);
    context.report("launch-bounds", std::move(finding));
  }
}

} // namespace dcu
