#include "checks/support/CheckContext.h"

#include "analysis/obligations/witness/LostSizes.h"

#include "llvm/ADT/DenseSet.h"

namespace dcu {

CheckContext::CheckContext(const Program &program, Mender &mender)
    : program(program), mender(mender) {
  llvm::DenseSet<std::pair<const KernelRun *, Expr>> seen;
  for (const Launch *launch : program.launches) {
    const LaunchView &view = views.emplace_back(*launch, program.target, solver);
    viewsByLaunch[launch] = &view;
    if (launch->run && seen.insert({launch->run, view.happens()}).second)
      distinctRuns.push_back(&view);
  }
  runsAndGuesses = distinctRuns;
  for (const LaunchView *view : distinctRuns)
    if (const Launch *guess = withLostSizesAsInputs(view->launch))
      runsAndGuesses.push_back(&guesses.emplace_back(*guess, program.target, solver));
}

const LaunchView &CheckContext::forAnyUnknowns(const LaunchView &view) {
  const LaunchView *&readable = readableViews[&view];
  if (!readable) {
    const Launch *copy = withUnknownsAsInputs(view.launch);
    readable = copy ? &guesses.emplace_back(*copy, program.target, solver) : &view;
  }
  return *readable;
}

void CheckContext::report(llvm::StringRef check, Finding finding) {
  finding.check = check;
  if (finding.experiment)
    finding.experiment->file = program.file;
  const auto earlier = llvm::find_if(findings, [&](const Finding &other) {
    return other.check == check && other.place == finding.place && other.launch == finding.launch &&
           other.isInReserve == finding.isInReserve;
  });
  if (earlier == findings.end())
    findings.push_back(std::move(finding));
  else if (earlier->severity < finding.severity)
    *earlier = std::move(finding);
}

void CheckContext::reportInReserve(llvm::StringRef check, Finding finding) {
  finding.isInReserve = true;
  report(check, std::move(finding));
}

void CheckContext::require(const Launch &launch, std::string condition) {
  if (launch.run)
    required[*launch.run->place].requirements.push_back(std::move(condition));
}

std::vector<KernelVerdict> CheckContext::kernels() const {
  std::vector<KernelVerdict> all = obligations.kernels();
  for (KernelVerdict &kernel : all)
    if (const auto more = required.find(kernel.place); more != required.end())
      kernel.add(more->second);
  return all;
}

bool CheckContext::hasReported(llvm::StringRef check, const Place &place) const {
  return llvm::any_of(findings, [&](const Finding &finding) {
    return finding.check == check && finding.place == place && finding.severity != Severity::Note &&
           !finding.isInReserve;
  });
}

} // namespace dcu
