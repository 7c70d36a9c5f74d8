// `unportable-code`: what is compiled for the target cannot build there, or does not work.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "unportable-code";

Finding describe(const Unportable &code) {
  Finding finding{.confidence = Confidence::Proven,
                  .place = code.place,
                  .explanation = "it is compiled for the target, whose toolkit does not have it",
                  .advice = "use " + code.replacement,
                  .kernel = code.kernel,
                  .cause = code.cause};
  switch (code.kind) {
  case Unportable::Kind::Assembly:
    finding.message = formatv("the PTX instruction '{0}' is NVIDIA's", code.name);
    break;
  case Unportable::Kind::Name:
    finding.message = formatv("'{0}' is NVIDIA's", code.name);
    break;
  case Unportable::Kind::Header:
    finding.message = formatv("the header '{0}' is NVIDIA's", code.name);
    break;
  case Unportable::Kind::DeviceLaunch:
    finding.message = "a kernel is launched from device code";
    break;
  case Unportable::Kind::NarrowMask:
    finding.message = formatv("'{0}' is given a mask of 32 bits", code.name);
    finding.explanation = "HIP demands 64 bits, whatever the width";
    break;
  case Unportable::Kind::DroppedArm:
    finding.message = "this test of __CUDA_ARCH__ leaves out work that nothing else does";
    break;
  case Unportable::Kind::HostArm:
    finding.message = "this test of __CUDA_ARCH__ gives the device the host's code";
    finding.severity = Severity::Note;
    break;
  }
  if (code.kind >= Unportable::Kind::DroppedArm) {
    finding.explanation = "HIP does not define the macro, so it counts as 0, with no warning";
    finding.effect = Effect::WrongResults;
  }
  if (!code.leftOutBy.empty()) {
    finding.severity = Severity::Note;
    finding.confidence = Confidence::Likely;
    finding.advice += formatv(", or see whether '{0}' leaves it out", code.leftOutBy);
  }
  return finding;
}

/// A mask is widened with all else that its kernel does across lanes.
std::vector<Fix> fixesOfMasks(CheckContext &context) {
  std::vector<Fix> fixes;
  const auto hasMask = [](const WaveOperation &operation) { return operation.mask.exists(); };
  if (std::ranges::count(context.program.unportable, Unportable::Kind::NarrowMask,
                         &Unportable::kind) > 0)
    for (const LaunchView *view : context.kernelRuns())
      if (llvm::any_of(view->launch.run->waveOperations, hasMask))
        llvm::append_range(fixes, context.mender.suitWaves(context, *view));
  return fixes;
}

bool changesMask(const Fix &fix, const Unportable &code) {
  return llvm::any_of(fix.edits, [&](const Edit &edit) {
    const auto isOnLineOf = [&](const Place &place) {
      return edit.place.file == place.file && edit.place.line == place.line;
    };
    return (isOnLineOf(code.place) || isOnLineOf(code.cause)) &&
           (llvm::StringRef(edit.text).contains("ull") ||
            llvm::StringRef(edit.text).contains("long long"));
  });
}

bool callsRuntime(const HostEvent &event) {
  return event.waitsOnPurpose() || event.waitsOnTheSide() ||
         event.kind == HostEvent::Kind::RecordEvent || event.kind == HostEvent::Kind::AsyncCopy;
}

bool areRefusedAlike(const Launch &a, const Launch &b) {
  return a.kernelKey == b.kernelKey && a.sharedBytes == b.sharedBytes &&
         std::ranges::equal(a.grid, b.grid, {}, &Quantity::value, &Quantity::value) &&
         std::ranges::equal(a.block, b.block, {}, &Quantity::value, &Quantity::value);
}

/// CUDA keeps a refused launch's error until it is read. Before version 7, HIP does not.
void checkLaunchErrors(CheckContext &context, const Timeline &timeline) {
  const HostEvent *launch = nullptr;
  const HostEvent *overwriter = nullptr;
  std::vector<const HostEvent *> checkedAtOnce;
  const auto isTwin = [&](const HostEvent *earlier) {
    return (launch->guard && !earlier->guard).is(0) &&
           areRefusedAlike(*earlier->launch, *launch->launch);
  };
  for (const HostEvent &event : timeline.events) {
    const bool readsError =
        event.kind == HostEvent::Kind::CheckError && launch && event.isStatusUsed;
    if (readsError && !overwriter)
      checkedAtOnce.push_back(launch);
    if (readsError && overwriter && (launch->guard && !overwriter->guard).is(0) &&
        !(launch->guard && event.guard).is(0) && llvm::none_of(checkedAtOnce, isTwin)) {
      Finding finding = findingAt(*event.site, *launch->launch);
      // A program that is written for HIP may be written for a new one.
      finding.severity = context.program.usesCudaNames ? Severity::Warning : Severity::Note;
      finding.effect = Effect::FailsToLaunch;
      finding.message = "a launch's error is overwritten before it is read here";
      finding.explanation = "before HIP 7 every call overwrites the last error, and a wait does "
                            "not return that of a refused launch";
      finding.advice = "read the last error right after the launch";
      finding.notes.push_back({*overwriter->site->place, "this call overwrites it"});
      context.report(Name, std::move(finding));
    }
    if (event.launch || event.kind == HostEvent::Kind::CheckError ||
        event.kind == HostEvent::Kind::Opaque) {
      launch = event.launch && !event.isStatusUsed ? &event : nullptr;
      overwriter = nullptr;
    } else if (!overwriter && callsRuntime(event)) {
      overwriter = &event;
    }
  }
}

} // namespace

void checkUnportableCode(CheckContext &context) {
  if (context.program.target.vendor == Target::Vendor::Nvidia)
    return;
  const std::vector<Fix> fixes = fixesOfMasks(context);
  for (const Unportable &code : context.program.unportable) {
    Finding finding = describe(code);
    if (const auto fix =
            llvm::find_if(fixes, [&](const Fix &one) { return changesMask(one, code); });
        code.kind == Unportable::Kind::NarrowMask && fix != fixes.end())
      finding.fixes = {*fix};
    context.report(Name, std::move(finding));
  }
  for (const Timeline &timeline : context.program.timelines)
    checkLaunchErrors(context, timeline);
}

} // namespace dcu
