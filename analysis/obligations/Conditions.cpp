#include "analysis/obligations/Conditions.h"

#include "analysis/solver/Polynomial.h"

#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

/// A relation that fails once the launch's sizes reach this is one that no real caller meets.
constexpr int64_t RealisticSize = 2;
constexpr size_t MostFlags = 4;
constexpr unsigned MostCases = 32;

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

/// Whether `value` has unknowns, and all are what code out of view chooses.
bool isUpToUnseenCode(Expr value) {
  return value.has(trait::Unreadable) &&
         llvm::all_of(symbolsIn(value, trait::Unreadable),
                      [](Expr unknown) { return isOutOfView(unknown.symbol()->origin->reason); });
}

Access mapped(Access access, llvm::function_ref<Expr(Expr)> map) {
  for (Expr *part : {&access.offset, &access.guard, &access.fits})
    *part = map(*part);
  return access;
}

/// The tests in `value` of a thread's unknown truth values, such as whether a real is a number.
ExprSet flagsIn(Expr value) {
  return findIn(value, trait::Unknown, [](Expr part) {
    return part.op() == Op::IsNonZero && part.operand(0).symbol() &&
           part.operand(0).has(trait::Varying) && part.operand(0).range() == Interval{0, 1};
  });
}

/// A flag, or else a compound test by which `value` selects among unknowns.
std::optional<Expr> simplestUnknownTest(Expr value) {
  if (const ExprSet flags = flagsIn(value); !flags.empty())
    return flags.front();
  std::optional<Expr> test;
  for (const Expr choice :
       findIn(value, trait::Unknown, [](Expr part) { return part.op() == Op::Select; }))
    if (const Expr own = choice.operand(0); own.has(trait::Unknown) && own.op() >= Op::And &&
                                            (!test || own.get()->weight < test->get()->weight))
      test = own;
  return test;
}

Expr threadPartOf(Expr value) {
  llvm::SmallVector<Term, 8> terms = termsOf(value);
  llvm::erase_if(terms, [](Term term) { return !term.atom.has(trait::Thread); });
  return sumOf(terms);
}

Expr signsOf(const ExprSet &inputs) {
  Expr signs = 1;
  for (const Expr input : inputs)
    signs = signs && input >= 0;
  return signs;
}

} // namespace

bool Conditions::isSizedByCaller(const Buffer &buffer) const {
  if (buffer.kind == Buffer::Kind::DynamicShared)
    return isUpToUnseenCode(buffer.bytes) || view.isStandIn();
  return !buffer.bytes.exists() || (isUpToUnseenCode(buffer.bytes) && !buffer.isDeclaredArray());
}

ExprSet Conditions::maybeNegative(Expr facts, Expr expr) {
  ExprSet inputs = symbolsIn(expr, trait::Input | trait::Unknown | trait::Loaded);
  inputs.remove_if([&](Expr input) {
    return input.range().low >= 0 || !(hostNames.canName(input) || kernelNames.canName(input)) ||
           prover.rangeUnder(facts, input).low >= 0;
  });
  return inputs;
}

std::optional<Needs> Conditions::needsOf(const Access &access, Expr facts, Naming &naming) {
  if (isSizedByCaller(*access.buffer) && !naming.handleOf(*access.buffer))
    return std::nullopt;
  std::optional<Needs> needs = needsAtOnce(access, facts, naming);
  if (!needs)
    needs = needsWithPositiveDivisors(access, facts, naming);
  if (const size_t flags = needs ? 0 : flagsIn(access.offset).size();
      flags == 0 || flags > MostFlags)
    return needs;
  unsigned casesLeft = MostCases;
  return addByCases(needs.emplace(), access, facts, naming, casesLeft) ? needs : std::nullopt;
}

std::optional<Needs> Conditions::needsWithPositiveDivisors(const Access &access, Expr facts,
                                                           Naming &naming) {
  ExprSet divisors;
  for (const Expr part : findIn(access.offset, trait::Varying, [](Expr one) {
         return one.op() == Op::Divide || one.op() == Op::Remainder;
       }))
    if (const Expr divisor = part.operand(1); !divisor.symbol() && divisor.has(trait::Input) &&
                                              naming.canName(divisor) &&
                                              !proofs.holds(facts, divisor))
      divisors.insert(divisor);
  Needs signs;
  for (const Expr divisor : divisors) {
    if (!addRelation(signs, given.condition, divisor - 1, naming))
      return std::nullopt;
    facts = facts && divisor >= 1;
  }
  std::optional<Needs> needs = divisors.empty() ? std::nullopt : needsAtOnce(access, facts, naming);
  if (needs)
    llvm::append_range(*needs, signs);
  return needs;
}

bool Conditions::addByCases(Needs &needs, const Access &access, Expr facts, Naming &naming,
                            unsigned &casesLeft) {
  const std::optional<Expr> test = simplestUnknownTest(access.offset);
  if (casesLeft-- == 0)
    return false;
  if (!test) {
    const std::optional<Needs> own = needsAtOnce(access, facts, naming);
    if (own)
      llvm::append_range(needs, *own);
    return own.has_value();
  }
  return llvm::all_of(std::array{*test, !*test}, [&](Expr way) {
    const auto thisWay = [&](Expr part) { return assuming(way, part); };
    const Expr known = way && thisWay(facts);
    return known.is(0) || addByCases(needs, mapped(access, thisWay), known, naming, casesLeft);
  });
}

std::optional<Needs> Conditions::needsAtOnce(const Access &access, Expr facts, Naming &naming) {
  const Buffer &buffer = *access.buffer;
  const std::optional<Naming::Handle> handle = naming.handleOf(buffer);
  if (!accelerating)
    accelerating = acceleratingCountersIn(*view.launch.run);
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

std::optional<Needs> Conditions::needsInOneRound(const Access &access, Expr facts, Naming &naming,
                                                 Expr counter) {
  for (const Expr test : conjunctsOf(access.guard)) {
    if (test.op() != Op::IsNegative || !test.has(trait::Block))
      continue;
    const Expr step = coefficientOf(test.operand(0), counter);
    const Expr start = test.operand(0) - step * counter;
    Needs once;
    if (step.is(0) || mentions(step, counter) || mentions(start, counter) ||
        !proofs.holds(facts, step) || !addRelation(once, given.condition, start + step, naming))
      continue;
    Substitution first(counter, 0);
    std::optional<Needs> needs = needsAtOnce(mapped(access, first), first(facts), naming);
    if (needs)
      llvm::append_range(*needs, once);
    return needs;
  }
  return std::nullopt;
}

std::optional<Needs> Conditions::needsGiven(const ExprSet &notNegative, const Access &access,
                                            Expr facts, Naming &naming,
                                            const std::optional<Naming::Handle> &handle) {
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
    if (proofs.refutes(proofs.factsFor(part, facts), !part))
      continue;
    mayWrap = true;
    if (part.op() != Op::IsNegative ||
        !addRelation(needs, proofs.factsFor(part, facts), -part.operand(0) - 1, naming))
      return std::nullopt;
  }
  return needs;
}

std::optional<Expr> Conditions::boundOf(Expr facts, Expr value, Naming &naming) {
  const auto [known, isNew] = bounds.try_emplace({facts, value, &naming});
  if (isNew)
    known->second = naming.lowerBound(prover, facts, value);
  return known->second;
}

bool Conditions::addRelation(Needs &needs, Expr facts, Expr value, Naming &naming) {
  if (proofs.holds(facts, value))
    return true;
  if (addRelationUnder(needs, facts, value, naming))
    return true;
  // `tid < 32` says what a block of `n` has to meet for `tid + 32 < n`, and `tid < n` does not.
  llvm::SmallVector<Expr, 8> limits = conjunctsOf(facts);
  llvm::erase_if(limits,
                 [](Expr test) { return test.has(trait::Thread) && test.has(trait::Input); });
  return value.has(trait::Thread) && value.has(trait::Input) &&
         !value.has(trait::Block | trait::Unreadable) && allOf(limits) != facts &&
         prover.rangeUnder(allOf(limits), threadPartOf(value)).low >
             threadPartOf(value).range().low &&
         addRelationUnder(needs, allOf(limits), value, naming);
}

bool Conditions::addRelationUnder(Needs &needs, Expr facts, Expr value, Naming &naming) {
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
    if (part == *least || !proofs.holds(given.condition, part))
      needs.push_back({part.symbol() ? Requirement::Kind::NotNegative : Requirement::Kind::Relation,
                       &naming, part});
  return true;
}

} // namespace dcu
