// What the prover knows of the operations that are not polynomials.

#include "analysis/solver/Polynomial.h"
#include "analysis/solver/Prover.h"

namespace dcu {
namespace {

bool isSameThroughoutLaunch(Expr expr) { return !expr.has(trait::Varying | trait::Loaded); }

/// The power of two that `fact` keeps something below; else it does not exist.
Expr endIn(Expr fact) {
  for (const Term term : termsOf(fact))
    if (term.coefficient == 1 && term.atom.op() == Op::PowerOfTwo)
      return term.atom;
  const int64_t most = fact.constantPart();
  return most > 0 && most < LargestInput ? Expr(static_cast<int64_t>(llvm::NextPowerOf2(most)))
                                         : Expr();
}

} // namespace

llvm::SmallVector<Expr, 4> Prover::definitionsOf(Case &facts, Expr operation) {
  if (operation.symbol())
    return {};
  // The empty entry ends the circle when a side condition leads back here.
  if (const auto [known, isNew] = facts.definitions.try_emplace(operation); !isNew)
    return known->second;
  llvm::SmallVector<Expr, 4> found;
  switch (operation.op()) {
  case Op::Divide:
    defineQuotient(facts, operation, found);
    break;
  case Op::Remainder:
    defineRemainder(facts, operation, found);
    break;
  case Op::Min:
  case Op::Max:
    for (const Expr operand : operation.operands())
      found.push_back(operation.op() == Op::Min ? operand - operation : operation - operand);
    break;
  case Op::PowerOfTwo:
    if (const Expr bits = operation.operand(0); bits.op() == Op::Logarithm) {
      found.push_back(operation - bits.operand(0));
      if (isNotNegative(facts, bits.operand(0) - 1))
        found.push_back(bits.operand(0) * 2 - 1 - operation);
    }
    break;
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
    defineBitwise(facts, operation, found);
    break;
  default:
    break;
  }
  // A later question, with steps to spare, may learn more.
  if (stepsLeft == 0)
    facts.definitions.erase(operation);
  else
    facts.definitions[operation] = found;
  return found;
}

void Prover::defineQuotient(Case &facts, Expr quotient, llvm::SmallVectorImpl<Expr> &found) {
  const Expr dividend = quotient.operand(0);
  const Expr divisor = quotient.operand(1);
  if (!isNotNegative(facts, divisor))
    return;
  const Expr rest = dividend - quotient * divisor;
  const bool isFloor = facts.rangeOf(quotient).low >= 1 || isNotNegative(facts, dividend);
  // `i < w*h` gives `i / w <= h - 1`, which no sum of the other facts shows for a symbolic `w`.
  if (!isSameThroughoutLaunch(dividend) && isSameThroughoutLaunch(divisor))
    if (const std::optional<Expr> least = askAside(facts, -dividend, isSameThroughoutLaunch);
        least && least->exists()) {
      const Expr end = -*least + 1;
      const Expr whole = polynomialQuotient(end, divisor);
      found.push_back((isFloor && whole * divisor == end ? whole - 1 : -*least / divisor) -
                      quotient);
    }
  found.append({isFloor ? rest : rest + divisor - 1, divisor - 1 - rest});
  if (isFloor)
    found.push_back(quotient);
  if (isFloor && !divisor.isConstant())
    found.push_back(dividend - quotient);
}

void Prover::defineRemainder(Case &facts, Expr remainder, llvm::SmallVectorImpl<Expr> &found) {
  const Expr dividend = remainder.operand(0);
  const Expr divisor = remainder.operand(1);
  const bool isFloor = isNotNegative(facts, dividend);
  if (isNotNegative(facts, divisor))
    found.append({divisor - 1 - remainder, isFloor ? remainder : remainder + divisor - 1});
  else if (isFloor)
    found.push_back(remainder);
  const Expr excess = dividend - dividend / divisor * divisor - remainder;
  found.append({excess, -excess});
  if (isFloor)
    found.push_back(dividend - remainder);
}

void Prover::defineBitwise(Case &facts, Expr operation, llvm::SmallVectorImpl<Expr> &found) {
  const Expr a = operation.operand(0);
  const Expr b = operation.operand(1);
  if (operation.op() == Op::BitAnd) {
    for (const Expr operand : {a, b})
      if (isNotNegative(facts, operand))
        found.append({operand - operation, operation});
  } else if (isNotNegative(facts, a) && isNotNegative(facts, b)) {
    found.append({a + b - operation, operation});
    // Neither sets a bit above the highest that an operand has.
    ExprSet powers;
    for (const Expr variable : variablesOf(a + b))
      for (const Expr fact : facts.about(variable))
        if (const Expr end = endIn(fact); end.exists())
          powers.insert(end);
    for (const Expr power : powers)
      if (isNotNegative(facts, power - 1 - a) && isNotNegative(facts, power - 1 - b))
        found.push_back(power - 1 - operation);
  }
}

} // namespace dcu
