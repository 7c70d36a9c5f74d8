#include "analysis/obligations/Obligations.h"

#include "analysis/obligations/Gaps.h"
#include "analysis/obligations/witness/LostSizes.h"

#include <map>

namespace dcu {
namespace {

constexpr const char *Launches = "one of its launches";

Doubt gapOf(const KernelVerdict &kernel, const std::string &subject, const Origin &origin) {
  const bool isPlaced = origin.site && origin.site->place->valid();
  return gapAt(isPlaced ? *origin.site->place : kernel.place, subject, origin).gap;
}

/// Whatever was shown of the accesses, it was not shown for all that `subject` stands for, unless
/// it is `general` too.
void doubt(KernelVerdict &kernel, const std::string &subject, const Origin &origin,
           const KernelVerdict &general = {}) {
  const Doubt gap = gapOf(kernel, subject, origin);
  const auto isDecided = [](const AccessVerdict *access) {
    return access && access->bounds < Bounds::Undecided;
  };
  for (AccessVerdict &access : kernel.accesses)
    if (isDecided(&access) && !isDecided(general.find(access.place)))
      access = {access.place, Bounds::Undecided, gap, access.isFaultyUnlessLaunched};
  kernel.add(general);
}

/// A caller in view that was not followed has not been held to any condition. That matters unless
/// the launches that were followed leave the size to their own callers: `isLeftOpen`.
KernelVerdict heldAgainst(const Origin &caller, KernelVerdict general,
                          llvm::function_ref<bool(const Place &)> isLeftOpen) {
  if (isOutOfView(caller.reason))
    return general;
  for (AccessVerdict &access : general.accesses)
    if (access.bounds == Bounds::Conditional && !isLeftOpen(access.place))
      access = {access.place, Bounds::Undecided, gapOf(general, Launches, caller)};
  if (general.count(Bounds::Conditional) == 0)
    general.requirements.clear();
  return general;
}

/// What was skipped may hold accesses, and may have changed any index.
KernelVerdict withSkippedCode(KernelVerdict verdict, const KernelRun &run) {
  if (!run.skipped.empty()) {
    const Origin &origin = *run.skipped.front();
    verdict.add(gapAt(*origin.site->place, "the kernel", origin));
    doubt(verdict, "the kernel", origin);
  }
  return verdict;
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
    KernelVerdict &kernel = *byPlace.at(*launch->run->place);
    LaunchOutcome outcome = judgeBounds(one.view, facts, solver, kernel);
    one.overruns = std::move(outcome.overruns);
    noteLeftToCaller(*launch, outcome);
    kernel.add(withSkippedCode(outcome.verdict, *launch->run));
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
  for (const Launch *cover : program.covers) {
    KernelVerdict &kernel = *byPlace.at(*cover->run->place);
    const LaunchOutcome outcome = withoutWitnesses(*cover, program.target, kernel);
    noteLeftToCaller(*cover, outcome);
    kernel.add(withSkippedCode(outcome.verdict, *cover->run));
  }
  for (const auto &[place, open] : leftToCallers)
    settleByParameters(*byPlace.at(place), open, program);
  for (const Unfollowed &unfollowed : program.unfollowed) {
    for (const auto &[place, accesses] : unfollowed.unevaluated)
      for (const Place *access : accesses)
        if (KernelVerdict &kernel = *byPlace.at(place); !kernel.find(*access))
          kernel.add(AccessVerdict{*access, Bounds::Undecided,
                                   gapOf(kernel, Launches, *unfollowed.origin)});
    for (KernelVerdict &kernel : verdicts) {
      if (kernel.name != unfollowed.kernelName)
        continue;
      const auto isLeftOpen = [&](const Place &place) {
        const AccessVerdict *followed = kernel.isLaunched ? kernel.find(place) : nullptr;
        return followed && followed->bounds == Bounds::Conditional &&
               !leftToCallers[kernel.place].sized.contains(place);
      };
      doubt(kernel, Launches, *unfollowed.origin,
            heldAgainst(*unfollowed.origin,
                        forAnyLaunch(kernel, unfollowed.standIns, program.target), isLeftOpen));
    }
  }
}

LaunchOutcome Obligations::withoutWitnesses(const Launch &launch, const Target &target,
                                            const KernelVerdict &earlier) {
  return boundsWithoutWitnesses(LaunchView(launch, target, solver), LaunchFacts(launch, target),
                                solver, earlier);
}

void Obligations::noteLeftToCaller(const Launch &launch, const LaunchOutcome &outcome) {
  LeftToCaller &open = leftToCallers[*launch.run->place];
  for (const auto &[place, isLeft] : outcome.isLeftToCaller) {
    open.accesses.try_emplace(place, true).first->second &= isLeft;
    if (isLeft)
      open.kernelKeys.insert(launch.run->key);
  }
  open.sized.insert(outcome.sized.begin(), outcome.sized.end());
  open.hasSkippedCode |= !launch.run->skipped.empty();
}

void Obligations::settleByParameters(KernelVerdict &kernel, const LeftToCaller &open,
                                     const Program &program) {
  const auto isAsked = [&](const AccessVerdict &access) {
    const auto found = open.accesses.find(access.place);
    return access.bounds == Bounds::Undecided && found != open.accesses.end() && found->second;
  };
  if (open.hasSkippedCode || llvm::none_of(kernel.accesses, isAsked))
    return;
  // What is undecided already is passed over, and adds no requirement.
  KernelVerdict others = kernel;
  llvm::erase_if(others.accesses, isAsked);
  for (AccessVerdict &access : others.accesses)
    access.bounds = Bounds::Undecided;
  const KernelVerdict general =
      forAnyLaunch(others, program.standInsFor(open.kernelKeys), program.target);
  bool isUsed = false;
  for (AccessVerdict &access : kernel.accesses) {
    const AccessVerdict *found = isAsked(access) ? general.find(access.place) : nullptr;
    if (!found || found->bounds >= Bounds::Undecided)
      continue;
    access = {access.place, Bounds::Conditional, {}, access.isFaultyUnlessLaunched};
    isUsed = true;
  }
  if (isUsed)
    kernel.add(
        KernelVerdict{.requirements = general.requirements, .assumptions = general.assumptions});
}

KernelVerdict Obligations::forAnyLaunch(const KernelVerdict &kernel,
                                        llvm::ArrayRef<const Launch *> standIns,
                                        const Target &target) {
  KernelVerdict verdict;
  for (const Launch *launch : standIns)
    if (*launch->run->place == kernel.place)
      verdict.add(withSkippedCode(withoutWitnesses(*launch, target, kernel).verdict, *launch->run));
  return verdict;
}

} // namespace dcu
