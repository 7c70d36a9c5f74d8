#include "analysis/solver/Facts.h"

#include "analysis/solver/Polynomial.h"

#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

constexpr unsigned MaxEquations = 8;
constexpr unsigned NarrowingRounds = 3;
constexpr int64_t Infinity = Interval::Infinity;

/// `a % b == c` as `a - a / b * b == c`, which can be solved for a symbol of `a`.
Expr withRemainderSpelledOut(Expr difference) {
  const llvm::SmallVector<Term, 8> terms = termsOf(difference);
  if (terms.size() != 1 || terms.front().atom.op() != Op::Remainder)
    return difference;
  const Expr dividend = terms.front().atom.operand(0);
  const Expr divisor = terms.front().atom.operand(1);
  return (dividend - dividend / divisor * divisor) * terms.front().coefficient +
         difference.constantPart();
}

/// A symbol that `difference == 0` gives a value, which must vary no more than the symbol does.
std::optional<Expr> unknownOf(Expr difference) {
  std::optional<Expr> newest;
  for (const Term term : termsOf(difference))
    if (term.atom.symbol() && coefficientOf(difference, term.atom).isConstant() &&
        std::abs(term.coefficient) == 1 &&
        (term.atom.has(trait::Varying | trait::Unreadable) ||
         !difference.has(trait::Varying | trait::Unreadable)))
      newest = term.atom;
  return newest;
}

} // namespace

Facts::Facts(Expr condition) : whole(condition) {
  while (solutions.size() < MaxEquations && solveEquation()) {
  }
  for (const Expr part : conjunctsOf(whole))
    add(part);
  for (unsigned round = 0; round < NarrowingRounds && !contradictory; ++round) {
    hasNarrowed = false;
    for (const Expr inequality : inequalities)
      narrow(inequality);
    settleChoices();
    if (!hasNarrowed)
      break;
  }
}

bool Facts::solveEquation() {
  for (const Expr part : conjunctsOf(whole)) {
    if (part.op() != Op::IsZero)
      continue;
    const Expr difference = withRemainderSpelledOut(part.operand(0));
    const std::optional<Expr> symbol = unknownOf(difference);
    if (!symbol)
      continue;
    const Expr value = *symbol - difference * coefficientOf(difference, *symbol);
    Substitution &solution = solutions.emplace_back(*symbol, value);
    whole = solution(Substitution(part, 1)(whole));
    if (const Interval range = symbol->range(); range.isBounded())
      whole = whole && value >= range.low && value <= range.high;
    return true;
  }
  return false;
}

Expr Facts::rewrite(Expr expr) {
  for (Substitution &solution : solutions)
    expr = solution(expr);
  return expr;
}

void Facts::add(Expr part) {
  if (part.op() == Op::IsNegative) {
    addInequality(-part.operand(0) - 1);
  } else if (part.op() == Op::IsZero) {
    addInequality(part.operand(0));
    addInequality(-part.operand(0));
  } else if (part.isConstant()) {
    contradictory |= part.is(0);
  } else {
    open.insert(part);
  }
}

void Facts::addInequality(Expr notNegative) {
  if (!inequalities.insert(notNegative))
    return;
  hasNarrowed = true;
  for (const Expr variable : variablesOf(notNegative))
    inequalitiesOf[variable].push_back(notNegative);
  noteOperations(notNegative);
}

void Facts::noteOperations(Expr sum) {
  for (const Expr operation : variablesOf(sum)) {
    const Op op = operation.op();
    if (op == Op::Select)
      open.insert(operation);
    const bool divides = op == Op::Divide || op == Op::Remainder;
    if ((!divides && op != Op::Min && op != Op::Max) || !noted.insert(operation).second)
      continue;
    for (const Expr operand : operation.operands().take_front(divides ? 1 : 2)) {
      for (const Expr variable : variablesOf(operand))
        operationsOf[variable].push_back(operation);
      noteOperations(operand);
    }
  }
}

void Facts::narrow(Expr notNegative) {
  contradictory |= rangeOf(notNegative).high < 0;
  const llvm::SmallVector<Term, 8> terms = termsOf(notNegative);
  for (const Term target : terms) {
    Interval others = Interval::point(notNegative.constantPart());
    for (const Term term : terms)
      if (term.atom != target.atom)
        others = others + rangeOf(term.atom) * Interval::point(term.coefficient);
    if (others.high == Infinity)
      continue;
    narrowTo(target.atom,
             target.coefficient > 0
                 ? Interval{llvm::divideCeilSigned(-others.high, target.coefficient), Infinity}
                 : Interval{-Infinity, llvm::divideFloorSigned(others.high, -target.coefficient)});
  }
}

void Facts::narrowTo(Expr atom, Interval range) {
  const Interval before = rangeOf(atom);
  if (contradictory || before.within(range))
    return;
  range = {std::max(range.low, before.low), std::min(range.high, before.high)};
  contradictory = range.low > range.high;
  if (contradictory)
    return;
  narrowed[atom] = range;
  ranges.clear();
  hasNarrowed = true;
  const auto isNotNegative = [&](Expr part) { return rangeOf(part).low >= 0; };
  if (atom.op() == Op::Product && range.low >= 1 && llvm::all_of(atom.operands(), isNotNegative))
    for (const Expr factor : atom.operands())
      narrowTo(factor, {1, range.high});
}

void Facts::settleChoices() {
  for (const Expr choice : open.takeVector()) {
    if (choice.op() == Op::IsNonZero) {
      const Expr value = choice.operand(0);
      const Interval range = rangeOf(value);
      if (range.low >= 0 || range.high <= 0) {
        addInequality((range.low >= 0 ? value : -value) - 1);
        continue;
      }
    } else if (choice.op() == Op::Or) {
      llvm::SmallVector<Expr, 4> possible(choice.operands());
      llvm::erase_if(possible, [&](Expr way) { return rangeOf(way).high == 0; });
      contradictory |= possible.empty();
      if (possible.size() == 1)
        for (const Expr part : conjunctsOf(possible.front()))
          add(part);
      if (possible.size() <= 1 || rangeOf(choice).low == 1)
        continue;
    }
    open.insert(choice);
  }
}

Interval Facts::rangeOf(Expr expr) {
  if (expr.isConstant())
    return expr.range();
  if (const auto known = ranges.find(expr); known != ranges.end())
    return known->second;
  llvm::SmallVector<Interval, 8> operands;
  for (const Expr operand : expr.operands())
    operands.push_back(rangeOf(operand));
  Interval range = dcu::rangeOf(*expr.get(), operands);
  if (const auto limit = narrowed.find(expr); limit != narrowed.end()) {
    const Interval both{std::max(range.low, limit->second.low),
                        std::min(range.high, limit->second.high)};
    range = both.low <= both.high ? both : limit->second;
  }
  return ranges[expr] = range;
}

llvm::ArrayRef<Expr> Facts::about(Expr variable) const {
  const auto found = inequalitiesOf.find(variable);
  return found == inequalitiesOf.end() ? llvm::ArrayRef<Expr>() : found->second;
}

llvm::ArrayRef<Expr> Facts::operationsOn(Expr variable) const {
  const auto found = operationsOf.find(variable);
  return found == operationsOf.end() ? llvm::ArrayRef<Expr>() : found->second;
}

} // namespace dcu
