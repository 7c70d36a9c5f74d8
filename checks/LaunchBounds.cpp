// `launch-bounds`: a block is larger than its kernel was compiled for.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

constexpr int64_t DtkDefaultBound = 256;

} // namespace

void checkLaunchBounds(CheckContext &context) {
  const Program &program = context.program;
  const bool mayBeDtk = program.target.vendor == Target::Vendor::Hygon;
  const bool isDtk = program.compiledByDtk || (mayBeDtk && program.target.chosenByUser);
  for (const LaunchView &view : context.launches()) {
    const Launch &launch = view.launch;
    const int64_t threads = launch.threadsPerBlock().constant().value_or(0);
    if (!launch.run || view.isStandIn() || threads > program.target.maxThreadsPerBlock)
      continue;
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
    finding.advice = llvm::formatv(
        "declare the kernel with __launch_bounds__({0}), or use a smaller block", threads);
    if (declared || program.maxThreadsPerBlock) {
      finding.severity = Severity::Error;
      finding.confidence = Confidence::Proven;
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
    context.report("launch-bounds", std::move(finding));
  }
}

} // namespace dcu
