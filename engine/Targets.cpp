#include "engine/Targets.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace dcu {
namespace {

template <typename T> void addNew(std::vector<T> &known, const std::vector<T> &more) {
  for (const T &one : more)
    if (!llvm::is_contained(known, one))
      known.push_back(one);
}

void addFinding(std::vector<Finding> &findings, Finding finding, const std::string &target) {
  const auto same = llvm::find_if(findings, [&](const Finding &other) {
    return other.check == finding.check && other.place == finding.place &&
           other.launch == finding.launch && other.isInReserve == finding.isInReserve;
  });
  finding.targets = {target};
  if (same == findings.end())
    findings.push_back(std::move(finding));
  else if (same->severity == finding.severity)
    same->targets.push_back(target);
  else if (same->severity < finding.severity)
    *same = std::move(finding);
}

} // namespace

void addTarget(FileReport &report, FileReport other, const std::string &target) {
  if (other.status > report.status)
    for (const std::string &reason : llvm::reverse(other.reasons))
      report.reasons.insert(report.reasons.begin(),
                            (llvm::Twine("for ") + target + ": " + reason).str());
  report.status = std::max(report.status, other.status);
  report.compileErrors += other.compileErrors;
  report.undecided += other.undecided;
  for (Finding &finding : other.findings)
    addFinding(report.findings, std::move(finding), target);
  for (KernelVerdict &kernel : other.kernelVerdicts) {
    const auto same = std::ranges::find(report.kernelVerdicts, kernel.place, &KernelVerdict::place);
    if (same == report.kernelVerdicts.end()) {
      report.kernelVerdicts.push_back(std::move(kernel));
    } else {
      same->add(kernel);
      same->isCompiledOut &= kernel.isCompiledOut;
    }
  }
  if (report.libraries.empty())
    report.libraries = std::move(other.libraries);
  addNew(report.launchedKernels, other.launchedKernels);
  report.makesBlockingStream |= other.makesBlockingStream;
  report.makesNonBlockingStream |= other.makesNonBlockingStream;
  addNew(report.filesRead, other.filesRead);
  addNew(report.filesAbsent, other.filesAbsent);
  addNew(report.headerSearches, other.headerSearches);
  addNew(report.macroUses, other.macroUses);
}

} // namespace dcu
