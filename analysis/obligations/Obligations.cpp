#include "analysis/obligations/Obligations.h"

#include "analysis/obligations/Gaps.h"
#include "analysis/obligations/witness/LostSizes.h"

#include <map>

namespace dcu {
namespace {

/// Whatever was shown of the accesses, it was not shown for all that `subject` stands for.
void doubt(KernelVerdict &kernel, const std::string &subject, const Origin &origin) {
  const Place &place =
      origin.site && origin.site->place->valid() ? *origin.site->place : kernel.place;
  const AccessVerdict gap = gapAt(place, subject, origin);
  for (AccessVerdict &access : kernel.accesses) {
    if (access.bounds >= Bounds::Undecided)
      continue;
    access.bounds = Bounds::Undecided;
    access.gap = gap.gap;
  }
}

} // namespace

Obligations::Obligations(const Program &program) : verdicts(program.kernels) {
  std::map<Place, KernelVerdict *> byPlace;
  for (KernelVerdict &kernel : verdicts)
    byPlace[kernel.place] = &kernel;
  llvm::DenseSet<std::pair<const KernelRun *, Expr>> seen;
  for (const Launch *launch : program.launches) {
    if (!launch->run)
      continue;
    const LaunchFacts facts(*launch, program.target);
    if (!seen.insert({launch->run, facts.condition}).second)
      continue;
    Judged &one = judged.emplace_back(LaunchView(*launch, program.target, solver));
    LaunchOutcome outcome = judgeBounds(one.view, facts, solver);
    one.overruns = std::move(outcome.overruns);
    if (!launch->run->skipped.empty()) {
      // What was skipped may hold accesses, and may have changed any index.
      const Origin &origin = *launch->run->skipped.front();
      outcome.verdict.add(gapAt(*origin.site->place, "the kernel", origin));
      doubt(outcome.verdict, "the kernel", origin);
    }
    byPlace.at(*launch->run->place)->add(outcome.verdict);
  }
  for (size_t real = judged.size(), next = 0; next < real; ++next) {
    const Launch *guess = withLostSizesAsInputs(judged[next].view.launch);
    if (!guess)
      continue;
    Judged &one = judged.emplace_back(LaunchView(*guess, program.target, solver));
    for (const Access &access : guess->run->accesses) {
      if (const std::optional<Overrun> overrun = findOverrun(solver, one.view, access)) {
        one.overruns.push_back(*overrun);
        byPlace.at(*guess->run->place)->add(AccessVerdict{*access.site->place, Bounds::Faulty});
      }
    }
  }
  for (const Launch *launch : program.launches)
    if (const Origin *origin = launch->notFollowed ? launch->notFollowed : launch->guess)
      noteUnfollowed(launch->kernelName, *origin);
  for (const Unfollowed &unfollowed : program.unfollowed)
    noteUnfollowed(unfollowed.kernelName, *unfollowed.origin);
}

void Obligations::noteUnfollowed(const std::string &kernelName, const Origin &origin) {
  for (KernelVerdict &kernel : verdicts)
    if (kernel.name == kernelName)
      doubt(kernel, "one of its launches", origin);
}

} // namespace dcu
