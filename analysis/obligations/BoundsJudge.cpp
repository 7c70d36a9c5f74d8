#include "analysis/obligations/BoundsJudge.h"

#include "analysis/obligations/Gaps.h"
#include "analysis/solver/Linear.h"

#include "analysis/solver/Polynomial.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

using Needs = llvm::SmallVector<Requirement, 2>;

/// A relation that fails once the launch's sizes reach this is one that no real caller meets.
constexpr int64_t RealisticSize = 2;

/// Whether `value` has unknowns, and all are what code out of view chooses.
bool isUpToUnseenCode(Expr value) {
  return value.has(trait::Unreadable) &&
         llvm::all_of(symbolsIn(value, trait::Unreadable),
                      [](Expr unknown) { return isOutOfView(unknown.symbol()->origin->reason); });
}

/// A caller in view cannot be held to a condition on what was lost on the way from it.
bool isLost(const Buffer &buffer) { return buffer.origin && !isOutOfView(buffer.origin->reason); }

/// The values of which `value` is the least: itself, unless it holds a minimum.
llvm::SmallVector<Expr, 2> leastOf(Expr value) {
  for (const Term term : termsOf(value))
    if (term.atom.op() == (term.coefficient > 0 ? Op::Min : Op::Max)) {
      llvm::SmallVector<Expr, 2> parts;
      for (const Expr operand : term.atom.operands())
        parts.push_back(value + (operand - term.atom) * term.coefficient);
      return parts;
    }
  return {value};
}

/// The counters of the loops that add more to an address in each round, or an amount with no
/// formula.
ExprSet acceleratingCountersIn(const KernelRun &run) {
  ExprSet counters;
  for (const Access &access : run.accesses)
    for (const Expr part : variablesOf(access.offset))
      for (const Expr counter : part.op() == Op::Divide || part.op() == Op::Select
                                    ? symbolsIn(part, trait::DeviceCounter)
                                    : ExprSet())
        if (part == (counter * counter - counter) / 2 ||
            (part.op() == Op::Select && part.operand(0) == (counter > 0) &&
             part.operand(1).has(trait::Unknown) && part.operand(2).is(0)))
          counters.insert(counter);
  return counters;
}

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
    return isSizedByCaller(buffer) && !isLost(buffer) && !buffer.isDeclaredArray() &&
           buffer.kind != Buffer::Kind::Surface;
  }

  bool isLeftToCaller(const Access &access) const {
    return !view.isStandIn() && run.skipped.empty() && isCallersAffair(*access.buffer) &&
           !access.isNull.exists() &&
           llvm::all_of(symbolsIn(access.offset, trait::Unreadable), [&](Expr unknown) {
             return !unknown.has(trait::Varying | trait::Loaded) ||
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
    if (!obstacle &&
        (size.exists() ? isInside(access, facts) : isUnreachable(access) && fits(access, facts)))
      return decided(access, Bounds::Proved);

    solver.renewBudget();
    const std::optional<Overrun> overrun =
        seeksWitnesses ? findOverrun(solver, view, access) : std::nullopt;
    if (overrun)
      outcome.overruns.push_back(*overrun);
    if (overrun && overrun->basis != Overrun::Basis::NoLaunch)
      return {place, Bounds::Faulty};
    const AccessVerdict *open = obstacle ? &*obstacle : openAlready(place);
    AccessVerdict verdict = open ? *open : withoutWitness(access, facts);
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
      return gapAt(place, "the size of " + name, {Reason::NotModelled, nullptr, "a surface"});
    if (access.isNull.exists() && !refutes(facts, access.isNull))
      return undecidedAt(place, Reason::UnknownPointer, name + " may be null");
    return std::nullopt;
  }

  static Expr roomAfter(const Access &access) {
    return access.buffer->bytes - access.offset - access.bytes;
  }
  bool holds(Expr facts, Expr notNegative) {
    if (notNegative.range().low >= 0)
      return true;
    const auto [known, isNew] = answers.try_emplace({facts, notNegative});
    if (isNew)
      known->second = prover.provesNotNegative(facts, notNegative);
    return known->second;
  }
  bool isInside(const Access &access, Expr facts) {
    return holds(facts, roomAfter(access)) && holds(facts, access.offset) && fits(access, facts);
  }
  bool fits(const Access &access, Expr facts) {
    return llvm::all_of(conjunctsOf(access.fits),
                        [&](Expr part) { return refutes(factsFor(part, facts), !part); });
  }
  /// A thread's guard is read on the premise that the sizes in it fit, so it cannot show that.
  Expr factsFor(Expr fit, Expr facts) const {
    if (fit.has(trait::Varying))
      return facts;
    llvm::SmallVector<Expr, 8> parts = conjunctsOf(facts);
    llvm::erase_if(parts, [](Expr part) { return part.has(trait::Varying); });
    return given.condition && allOf(parts);
  }
  bool refutes(Expr facts, Expr condition) {
    if (assuming(facts, !condition).is(1))
      return true;
    if (condition.op() == Op::Or)
      return llvm::all_of(condition.operands(), [&](Expr way) { return refutes(facts, way); });
    const Expr both = facts && condition;
    return both.is(0) || prover.quicklyProvesNotNegative(both, -1) ||
           llvm::any_of(conjunctsOf(condition), [&](Expr part) {
             return part.op() == Op::IsNegative &&
                    holds(facts && Substitution(part, 1)(condition), part.operand(0));
           });
  }

  /// The slower procedures, which need no lucky order of steps.
  bool holdsBySearch(Expr facts, Expr notNegative) {
    if (holds(facts, notNegative))
      return true;
    const Expr failure =
        partsBearingOn(facts, symbolsIn(notNegative, ~Traits{0})) && notNegative < 0;
    // The solver looks only at the inputs that a witness may have.
    if (failure.has(trait::Input | trait::Unreadable | trait::HostCounter))
      return !notNegative.has(trait::Unreadable) && isLinearlyImpossible(failure);
    return solver.solve(failure).isImpossible();
  }

  AccessVerdict withoutWitness(const Access &access, Expr facts) {
    const Buffer &buffer = *access.buffer;
    const ExprSet inputs = maybeNegative(facts, access.offset);
    mayWrap = false;
    if (buffer.bytes.exists() && inputs.empty() && holdsBySearch(facts, roomAfter(access)) &&
        holdsBySearch(facts, access.offset) && fits(access, facts))
      return decided(access, Bounds::Proved);
    if (buffer.bytes.exists() &&
        (isInsideForAnyOption(access, facts) || isInsideForEachPower(access, facts)))
      return decided(access, Bounds::Proved);

    for (Naming *naming : {&hostNames, &kernelNames}) {
      if (isLost(buffer) || !run.skipped.empty() ||
          (naming == &kernelNames && !isSizedByCaller(buffer) && !dependsOnlyOnInputs(access)))
        continue;
      if (const std::optional<Needs> needs = needsOf(access, facts, *naming)) {
        llvm::append_range(requirements, *needs);
        return decided(access, needs->empty() ? Bounds::Proved : Bounds::Conditional);
      }
    }
    if (const std::optional<AccessVerdict> gap = gapFromUnknowns(launch, access))
      return *gap;
    const Place &place = *access.site->place;
    const std::string name = "'" + nameIn(launch, buffer) + "'";
    if (mayWrap)
      return gapAt(place, "the index into " + name, {Reason::Wraps});
    if (prover.ranOutOfSteps())
      return undecidedAt(place, Reason::Budget, "the proof for " + name + " takes too many steps");
    return undecidedAt(place, Reason::NoProof,
                       "the index into " + name + " is neither proved nor shown to be too far");
  }

  /// Most proofs do not depend on how the host chose a size, and going through the ways is dear.
  bool isInsideForAnyOption(const Access &access, Expr facts) {
    Substitution any;
    bool hasOptions = false;
    ExprSet values = variablesOf(launch.threadsPerBlock());
    launch.forEachArgument([&](const Argument &argument, const std::string &) {
      if (argument.kind == Argument::Kind::Integer)
        values.set_union(variablesOf(argument.number.value));
    });
    for (const Expr value : values)
      if (value.op() == Op::Select && mentions(roomAfter(access), value)) {
        any.bind(value, makeInput({}, prover.rangeUnder(facts, value)));
        hasOptions = true;
      }
    return hasOptions && holds(any(facts), any(roomAfter(access))) &&
           holds(any(facts), any(access.offset)) && fits(access, facts);
  }

  /// A stride that a loop doubles or halves has few values, and a mask made of one is plain.
  bool isInsideForEachPower(const Access &access, Expr facts) {
    constexpr int64_t MostBits = 32;
    const ExprSet powers = findIn(access.offset, ~Traits{0}, [](Expr part) {
      return part.op() == Op::PowerOfTwo && part.operand(0).symbol();
    });
    if (powers.size() != 1 || access.offset.has(trait::Unreadable | trait::Input))
      return false;
    const Expr bits = powers.front().operand(0);
    const Interval range = prover.rangeUnder(facts, bits);
    return range.within({0, MostBits}) &&
           llvm::all_of(llvm::seq(range.low, range.high + 1), [&](int64_t value) {
             Substitution one(bits, value);
             const Expr known = one(facts);
             return known.is(0) ||
                    (holdsBySearch(known, one(roomAfter(access))) &&
                     holdsBySearch(known, one(access.offset)) && refutes(known, !one(access.fits)));
           });
  }

  bool isSizedByCaller(const Buffer &buffer) const {
    if (buffer.kind == Buffer::Kind::DynamicShared)
      return isUpToUnseenCode(buffer.bytes) || view.isStandIn();
    return !buffer.bytes.exists() || (isUpToUnseenCode(buffer.bytes) && !buffer.isDeclaredArray());
  }
  bool dependsOnlyOnInputs(const Access &access) const {
    const std::optional<AccessVerdict> gap = gapFromUnknowns(launch, access);
    return !gap || isOutOfView(gap->gap.reason);
  }

  /// The symbols of `expr` that a caller chooses, and that may be negative under `facts`.
  ExprSet maybeNegative(Expr facts, Expr expr) {
    ExprSet inputs = symbolsIn(expr, trait::Input | trait::Unknown);
    inputs.remove_if([&](Expr input) {
      return input.range().low >= 0 || !(hostNames.canName(input) || kernelNames.canName(input)) ||
             prover.rangeUnder(facts, input).low >= 0;
    });
    return inputs;
  }
  static Expr signsOf(const ExprSet &inputs) {
    Expr signs = 1;
    for (const Expr input : inputs)
      signs = signs && input >= 0;
    return signs;
  }

  std::optional<Needs> needsOf(const Access &access, Expr facts, Naming &naming) {
    const Buffer &buffer = *access.buffer;
    const std::optional<Naming::Handle> handle = naming.handleOf(buffer);
    if (isSizedByCaller(buffer) && !handle)
      return std::nullopt;
    if (!accelerating)
      accelerating = acceleratingCountersIn(run);
    for (const Expr counter : symbolsIn(access.offset, trait::DeviceCounter))
      if (accelerating->contains(counter))
        if (std::optional<Needs> needs = needsInOneRound(access, facts, naming, counter))
          return needs;
    // Most strides and offsets are meant not to be negative, and little follows without that.
    ExprSet inputs = maybeNegative(facts, access.offset);
    if (std::optional<Needs> needs = needsGiven(inputs, access, facts, naming, handle))
      return needs;
    const size_t inOffset = inputs.size();
    for (const Expr test : conjunctsOf(access.guard))
      if (test.has(trait::Varying))
        inputs.set_union(maybeNegative(facts, test));
    return inputs.size() > inOffset ? needsGiven(inputs, access, facts, naming, handle)
                                    : std::nullopt;
  }

  /// The loop has to end after one round, as a grid-stride loop does if the grid covers the data.
  std::optional<Needs> needsInOneRound(Access access, Expr facts, Naming &naming, Expr counter) {
    for (const Expr test : conjunctsOf(access.guard)) {
      if (test.op() != Op::IsNegative || !test.has(trait::Block))
        continue;
      const Expr step = coefficientOf(test.operand(0), counter);
      const Expr start = test.operand(0) - step * counter;
      Needs once;
      if (step.is(0) || mentions(step, counter) || mentions(start, counter) ||
          !holds(facts, step) || !addRelation(once, given.condition, start + step, naming))
        continue;
      Substitution first(counter, 0);
      access.offset = first(access.offset);
      access.guard = first(access.guard);
      access.fits = first(access.fits);
      std::optional<Needs> needs = needsOf(access, first(facts), naming);
      if (needs)
        llvm::append_range(*needs, once);
      return needs;
    }
    return std::nullopt;
  }

  std::optional<Needs> needsGiven(const ExprSet &notNegative, const Access &access, Expr facts,
                                  Naming &naming, const std::optional<Naming::Handle> &handle) {
    Needs needs;
    for (const Expr input : notNegative) {
      if (!naming.canName(input))
        return std::nullopt;
      needs.push_back({Requirement::Kind::NotNegative, &naming, input});
    }
    facts = facts && signsOf(notNegative);
    const bool isSized = !isSizedByCaller(*access.buffer);
    // Of a caller's buffer, nothing is known to lie before the pointer that names it.
    const Expr offset = access.offset - (isSized ? 0 : handle->start);
    if (isSized) {
      if (!addRelation(needs, facts, roomAfter(access), naming))
        return std::nullopt;
    } else if (const std::optional<Expr> least = boundOf(facts, -offset - access.bytes, naming)) {
      needs.push_back({Requirement::Kind::Length, &naming, -*least, *handle});
    } else {
      return std::nullopt;
    }
    if (!addRelation(needs, facts, offset, naming))
      return std::nullopt;
    for (const Requirement &need : needs)
      if (need.kind != Requirement::Kind::Length)
        facts = facts && need.value >= 0;
    for (const Expr part : conjunctsOf(access.fits)) {
      if (refutes(factsFor(part, facts), !part))
        continue;
      mayWrap = true;
      if (part.op() != Op::IsNegative ||
          !addRelation(needs, factsFor(part, facts), -part.operand(0) - 1, naming))
        return std::nullopt;
    }
    return needs;
  }

  std::optional<Expr> boundOf(Expr facts, Expr value, Naming &naming) {
    const auto [known, isNew] = bounds.try_emplace({facts, value, &naming});
    if (isNew)
      known->second = naming.lowerBound(prover, facts, value);
    return known->second;
  }

  /// Adds what makes `value` not negative, if anything is needed and a real caller could meet it.
  bool addRelation(Needs &needs, Expr facts, Expr value, Naming &naming) {
    if (holds(facts, value))
      return true;
    const std::optional<Expr> least = boundOf(facts, value, naming);
    if (!least || least->isConstant())
      return least && least->constantPart() >= 0;
    const ExprSet names = symbolsIn(*least, ~Traits{0});
    Expr met = *least >= 0;
    for (const Expr test : conjunctsOf(given.condition))
      if (llvm::set_is_subset(symbolsIn(test, ~Traits{0}), names))
        met = met && test;
    for (const Expr name : names)
      met = met && (given.sizes.contains(name) ? name >= RealisticSize : name >= 1);
    if (!solver.solve(met))
      return false;
    for (const Expr part : leastOf(*least))
      if (part == *least || !holds(given.condition, part))
        needs.push_back(
            {part.symbol() ? Requirement::Kind::NotNegative : Requirement::Kind::Relation, &naming,
             part});
    return true;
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
      return llvm::any_of(restsOn,
                          [&](Expr one) { return !findIn(one, ~Traits{0}, matches).empty(); });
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
  std::optional<ExprSet> accelerating;
  Naming hostNames{launch, Naming::Side::Host};
  Naming kernelNames{launch, Naming::Side::Kernel};
  llvm::DenseMap<std::pair<Expr, Expr>, bool> answers;
  llvm::DenseMap<std::tuple<Expr, Expr, Naming *>, std::optional<Expr>> bounds;

  LaunchOutcome outcome;
  std::vector<Requirement> requirements;
  /// The offsets and sizes of the decided accesses.
  ExprSet restsOn;
  bool trustsLoads = false;
  /// Only `Access::fits` stood in the way of the current access.
  bool mayWrap = false;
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
