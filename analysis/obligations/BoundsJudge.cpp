#include "analysis/obligations/BoundsJudge.h"

#include "analysis/obligations/Conditions.h"
#include "analysis/obligations/Gaps.h"

namespace dcu {
namespace {

/// A caller in view cannot be held to a condition on what was lost on the way from it.
bool isLost(const Buffer &buffer) { return buffer.origin && !isOutOfView(buffer.origin->reason); }

class Judge {
public:
  Judge(const LaunchView &view, const LaunchFacts &facts, Solver &solver,
        const KernelVerdict &earlier, bool seeksWitnesses)
      : view(view), launch(view.launch), run(*launch.run), solver(solver), given(facts),
        earlier(earlier), seeksWitnesses(seeksWitnesses) {}

  LaunchOutcome judge() && {
    KernelVerdict &verdict = outcome.verdict;
    verdict.isLaunched = !view.isStandIn();
    for (const Access &access : run.accesses)
      judge(access);
    seeksWitnesses = false;
    for (const Access &access : run.quietAccesses)
      judge(access);
    for (const UnresolvedAccess &access : run.unresolvedAccesses) {
      const Place &place = *access.site->place;
      if (isUnreachable(access)) {
        verdict.add(AccessVerdict{place});
        continue;
      }
      verdict.add(gapAt(place, "the address", *access.origin));
      outcome.isLeftToCaller[place] = false;
    }
    for (const Place *place : run.harmlessAccesses)
      verdict.add(AccessVerdict{*place});
    verdict.requirements = describe(requirements, given.condition, prover);
    listAssumptions();
    return std::move(outcome);
  }

private:
  void judge(const Access &access) {
    if (access.isByName)
      return;
    const AccessVerdict verdict = verdictOn(access);
    outcome.verdict.add(verdict);
    if (!isCallersAffair(*access.buffer))
      outcome.sized.insert(verdict.place);
    if (verdict.bounds == Bounds::Undecided)
      outcome.isLeftToCaller.try_emplace(verdict.place, true).first->second &=
          isLeftToCaller(access);
  }

  bool isCallersAffair(const Buffer &buffer) const {
    return conditions.isSizedByCaller(buffer) && !isLost(buffer) && !buffer.isDeclaredArray() &&
           buffer.kind != Buffer::Kind::Surface;
  }

  bool isLeftToCaller(const Access &access) const {
    return !view.isStandIn() && run.skipped.empty() && isCallersAffair(*access.buffer) &&
           !access.isNull.exists() &&
           llvm::all_of(symbolsIn(access.offset, trait::Unreadable), [&](Expr unknown) {
             return !unknown.has(trait::Varying | trait::Loaded) || isNamedConstant(unknown) ||
                    (!unknown.has(trait::Loaded) && mentions(access.guard, unknown)) ||
                    unknown.range().high <= 1;
           });
  }

  bool isUnreachable(const Operation &operation) {
    return prover.quicklyProvesNotNegative(given.condition && operation.guard, -1);
  }

  AccessVerdict verdictOn(const Access &access) {
    const Place &place = *access.site->place;
    const Expr facts = given.condition && access.guard;
    const Expr size = access.buffer->bytes;
    const std::optional<AccessVerdict> obstacle = obstacleTo(access, facts);
    // A proof would only spare the search for a witness, and none is made from an unknown.
    if (const AccessVerdict *open = openAlready(place);
        open && (!seeksWitnesses || access.offset.has(trait::Unknown)) &&
        !access.offset.has(trait::Lost))
      return *open;
    if (!obstacle && (size.exists() ? proofs.isInside(access, facts)
                                    : isUnreachable(access) && proofs.fits(access, facts)))
      return decided(access, Bounds::Proved);
    const std::optional<Access> plain = withoutOtherTests(access);
    if (!obstacle && plain && size.exists() &&
        proofs.isInside(*plain, given.condition && plain->guard))
      return decided(*plain, Bounds::Proved);

    solver.renewBudget();
    const std::optional<Overrun> overrun =
        seeksWitnesses ? findOverrun(solver, view.reaching(access.guard), access) : std::nullopt;
    if (overrun)
      outcome.overruns.push_back(*overrun);
    if (overrun && overrun->basis != Overrun::Basis::NoLaunch)
      return {place, Bounds::Faulty};
    const AccessVerdict *open = obstacle ? &*obstacle : openAlready(place);
    AccessVerdict verdict = open ? *open : withoutWitness(access, facts);
    if (!open && verdict.bounds == Bounds::Undecided && plain)
      verdict = withoutWitness(*plain, given.condition && plain->guard);
    verdict.isFaultyUnlessLaunched = overrun.has_value();
    return verdict;
  }

  const AccessVerdict *openAlready(const Place &place) const {
    for (const KernelVerdict *kernel : {&std::as_const(outcome.verdict), &earlier})
      if (const AccessVerdict *known = kernel->find(place);
          known && known->bounds == Bounds::Undecided)
        return known;
    return nullptr;
  }

  /// What would make a proof about the offset say nothing about the access.
  std::optional<AccessVerdict> obstacleTo(const Access &access, Expr facts) {
    const Place &place = *access.site->place;
    const std::string name = "'" + nameIn(launch, *access.buffer) + "'";
    if (access.buffer->kind == Buffer::Kind::Surface)
      return gapAt(place, "the size of " + name, *access.buffer->origin);
    if (access.isNull.exists() && !proofs.refutes(facts, access.isNull))
      return undecidedAt(place, Reason::UnknownPointer, name + " may be null");
    return std::nullopt;
  }

  AccessVerdict withoutWitness(const Access &access, Expr facts) {
    const Buffer &buffer = *access.buffer;
    conditions.mayWrap = false;
    if (buffer.bytes.exists() &&
        proofs.isInsideBySearch(access, facts,
                                conditions.maybeNegative(facts, access.offset).empty()))
      return decided(access, Bounds::Proved);

    for (Naming *naming : {&conditions.hostNames, &conditions.kernelNames}) {
      if (isLost(buffer) || !run.skipped.empty() ||
          (naming == &conditions.kernelNames && !conditions.isSizedByCaller(buffer) &&
           !dependsOnlyOnInputs(access)))
        continue;
      if (const std::optional<Needs> needs = conditions.needsOf(access, facts, *naming)) {
        llvm::append_range(requirements, *needs);
        return decided(access, needs->empty() ? Bounds::Proved : Bounds::Conditional);
      }
    }
    if (longTriesLeft > 0 && buffer.bytes.exists() && !roomAfter(access).has(trait::Loaded)) {
      if (longProofs.isInside(access, facts))
        return decided(access, Bounds::Proved);
      --longTriesLeft;
    }
    if (const std::optional<AccessVerdict> gap = gapFromUnknowns(launch, access))
      return *gap;
    const Place &place = *access.site->place;
    const std::string name = "'" + nameIn(launch, buffer) + "'";
    if (conditions.mayWrap)
      return gapAt(place, "the index into " + name, {Reason::Wraps});
    if (prover.ranOutOfSteps())
      return undecidedAt(place, Reason::Budget, "the proof for " + name + " takes too many steps");
    return undecidedAt(place, Reason::NoProof,
                       "the index into " + name + " is neither proved nor shown to be too far");
  }

  bool dependsOnlyOnInputs(const Access &access) const {
    const std::optional<AccessVerdict> gap = gapFromUnknowns(launch, access);
    return !gap || isOutOfView(gap->gap.reason);
  }

  AccessVerdict decided(const Access &access, Bounds verdict) {
    restsOn.insert(access.offset);
    if (access.buffer->bytes.exists())
      restsOn.insert(access.buffer->bytes);
    trustsLoads |= access.offset.has(trait::Loaded) && access.guard.has(trait::Loaded);
    return {*access.site->place, verdict};
  }

  void listAssumptions() {
    const auto anyPart = [&](llvm::function_ref<bool(Expr)> matches) {
      return llvm::any_of(restsOn, [&](Expr one) { return anyIn(one, ~Traits{0}, matches); });
    };
    std::vector<std::string> &assumptions = outcome.verdict.assumptions;
    if (llvm::any_of(restsOn, [](Expr one) { return !one.isConstant(); }))
      assumptions.emplace_back("no index or size overflows its type");
    if (!restsOn.empty() && !given.sizes.empty() && !view.isStandIn())
      assumptions.emplace_back("what sizes a buffer or a grid is not negative");
    if (anyPart([](Expr part) {
          return (part.op() == Op::Divide || part.op() == Op::Remainder) &&
                 part.operand(1).range().contains(0);
        }))
      assumptions.emplace_back("no divisor is zero");
    if (trustsLoads)
      assumptions.emplace_back("an index in memory does not change between its test and its use");
  }

  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
  Solver &solver;
  const LaunchFacts &given;
  const KernelVerdict &earlier;
  bool seeksWitnesses;
  Prover prover;
  AccessProver proofs{launch, given, prover, solver};
  Conditions conditions{view, given, proofs, prover, solver};
  /// The last resort, until it has failed so often.
  Prover longProver{4 * Prover::UsualSteps};
  AccessProver longProofs{launch, given, longProver, solver};
  unsigned longTriesLeft = 3;

  LaunchOutcome outcome;
  std::vector<Requirement> requirements;
  /// The offsets and sizes of the decided accesses.
  ExprSet restsOn;
  bool trustsLoads = false;
};

} // namespace

LaunchOutcome judgeBounds(const LaunchView &view, const LaunchFacts &facts, Solver &solver,
                          const KernelVerdict &earlier) {
  return Judge(view, facts, solver, earlier, /*seeksWitnesses=*/true).judge();
}

LaunchOutcome boundsWithoutWitnesses(const LaunchView &view, const LaunchFacts &facts,
                                     Solver &solver, const KernelVerdict &earlier) {
  return Judge(view, facts, solver, earlier, /*seeksWitnesses=*/false).judge();
}

} // namespace dcu
