// `unchecked-launch`: nothing would tell the user that a launch failed, or show what it printed.

#include "analysis/timeline/Ordering.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

bool seesErrors(const HostEvent &event) {
  return event.kind == Kind::Opaque || event.kind == Kind::LibraryCall ||
         event.kind == Kind::CheckError ||
         ((event.waitsOnPurpose() || event.waitsOnTheSide()) && event.isStatusUsed);
}

} // namespace

void checkUncheckedLaunch(CheckContext &context) {
  const std::string prefix = context.program.usesCudaNames ? "cuda" : "hip";
  for (const Timeline &timeline : context.program.timelines) {
    Ordering ordering(timeline, context.solver);
    bool isChecked = false;
    for (const HostEvent &event : llvm::reverse(timeline.events)) {

      isChecked |= seesErrors(event);
      const Launch *launch = event.launch;
      if (!launch)
        continue;
      const Site *prints = launch->run ? launch->run->prints : nullptr;
      const bool losesOutput =
          prints && timeline.isMain && ordering.isNeverWaitedFor(&event - timeline.events.data());
      if (!losesOutput && (isChecked || event.isStatusUsed))
        continue;
      Finding finding = findingAt(*launch->site, *launch);
      finding.severity = Severity::Note;
      if (losesOutput) {
        finding.message = "the program ends without waiting for a kernel that prints";
        finding.explanation = "a kernel's output is written only when the host waits for it";
        finding.advice = "call " + prefix + "DeviceSynchronize() before the program ends";
        finding.notes.push_back({*prints->place, "it prints here"});
      } else {
        finding.message = "nothing checks whether this launch failed";
        finding.explanation = "a launch returns no status, so one that is refused goes unnoticed";
        finding.advice = "check " + prefix + "GetLastError() after it";
      }
      context.report("unchecked-launch", std::move(finding));
    }
  }
}

} // namespace dcu
