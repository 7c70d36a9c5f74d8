#include "analysis/frontend/evaluate/interpreter/Idioms.h"

#include "analysis/model/ExprWalk.h"
#include "analysis/solver/Polynomial.h"

namespace dcu {

std::optional<Quotient> quotientByShift(Expr sum, Expr bits) {
  for (const Expr exact :
       findIn(bits, ~Traits{0}, [](Expr part) { return part.op() == Op::Logarithm; })) {
    const Expr divisor = exact.operand(0);
    if (bits != exact && bits != minimum(exact, 32))
      continue;
    const Expr multiplier = (((Expr(1) << bits) - divisor) << 32) / divisor + 1;
    for (const Term high : termsOf(sum))
      if (const Expr dividend = sum - high.atom; high.atom == dividend * multiplier >> 32)
        return Quotient{dividend, divisor};
  }
  return std::nullopt;
}

std::optional<Expr> remainderAfter(Expr dividend, Expr multiple) {
  for (const Expr quotient : variablesOf(multiple))
    if (quotient.op() == Op::Divide && quotient.operand(0) == dividend &&
        !quotient.operand(1).isConstant() && multiple == quotient * quotient.operand(1))
      return dividend % quotient.operand(1);
  return std::nullopt;
}

std::optional<Expr> smearedDown(Expr value, unsigned bits,
                                llvm::function_ref<Expr(Expr, unsigned)> shifted) {
  for (unsigned distance = bits / 2; distance > 0; distance /= 2) {
    if (value.op() != Op::BitOr)
      return std::nullopt;
    const Expr lighter = *llvm::min_element(
        value.operands(), [](Expr a, Expr b) { return a.get()->weight < b.get()->weight; });
    if (value != (lighter | shifted(lighter, distance)))
      return std::nullopt;
    value = lighter;
  }
  return select(value < 0, -1, (Expr(1) << logarithm(value + 1)) - 1);
}

} // namespace dcu
