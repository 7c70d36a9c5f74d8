// Arithmetic that keeps expressions canonical.

#include "analysis/model/Budget.h"
#include "analysis/model/Expr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

bool fits(int64_t value) { return value > -Interval::Infinity && value < Interval::Infinity; }

/// The node, or its value when it can have only one.
Expr folded(Op op, llvm::ArrayRef<Expr> operands) {
  const Expr expr(ExprNode::get(op, operands));
  return expr.range().isPoint() ? Expr(expr.range().low) : expr;
}

Expr commutative(Op op, Expr a, Expr b) {
  return isOlder(a, b) ? folded(op, {a, b}) : folded(op, {b, a});
}

Expr productOf(llvm::SmallVectorImpl<Expr> &factors) {
  if (factors.size() <= 1)
    return factors.empty() ? Expr(1) : factors.front();
  if (const Origin *over = Budget::check(Limit::Degree, factors.size()))
    return makeUnknown(over, factors);
  llvm::sort(factors, isOlder);
  return Expr(ExprNode::get(Op::Product, factors));
}

/// Adds the terms of `sign * a * b`, or one unknown if they are too many or too large.
void addProduct(llvm::SmallVectorImpl<Term> &terms, int64_t sign, Expr a, Expr b) {
  const size_t first = terms.size();
  const llvm::SmallVector<Term, 8> rights = monomialsOf(b);
  for (const Term left : monomialsOf(a)) {
    for (const Term right : rights) {
      int64_t coefficient = 0;
      const Origin *over = Budget::check(Limit::Terms, terms.size() - first);
      if (over ||
          __builtin_mul_overflow(left.coefficient * sign, right.coefficient, &coefficient)) {
        terms.truncate(first);
        terms.push_back({sign, makeUnknown(over ? over : originHere(Reason::Wraps), {a, b})});
        return;
      }
      if (right.atom.is(1)) {
        terms.push_back({coefficient, left.atom});
        continue;
      }
      llvm::SmallVector<Expr, 4> factors = factorsOf(left.atom);
      factors.append(factorsOf(right.atom));
      terms.push_back({coefficient, productOf(factors)});
    }
  }
}

std::optional<Term> divideTerm(Term term, Term divisor) {
  if (term.coefficient % divisor.coefficient != 0)
    return std::nullopt;
  if (divisor.atom.is(1))
    return Term{term.coefficient / divisor.coefficient, term.atom};
  llvm::SmallVector<Expr, 4> factors = factorsOf(term.atom);
  for (const Expr factor : factorsOf(divisor.atom)) {
    auto *found = llvm::find(factors, factor);
    if (found == factors.end())
      return std::nullopt;
    factors.erase(found);
  }
  return Term{term.coefficient / divisor.coefficient, productOf(factors)};
}

struct Split {
  Expr quotient;
  Expr rest;
};

/// Writes `a` as `quotient * b + rest`, if `b` is one term.
std::optional<Split> splitMultiples(Expr a, Expr b) {
  const llvm::SmallVector<Term, 8> divisor = monomialsOf(b);
  if (divisor.size() != 1)
    return std::nullopt;
  llvm::SmallVector<Term, 8> quotient;
  llvm::SmallVector<Term, 8> rest;
  for (const Term term : monomialsOf(a)) {
    const std::optional<Term> part = divideTerm(term, divisor.front());
    (part ? quotient : rest).push_back(part.value_or(term));
  }
  return Split{sumOf(quotient), sumOf(rest)};
}

/// Multiples of a constant come out of a truncating division only if nothing is negative.
std::optional<Split> splitNonNegative(Expr a, Expr b) {
  if (b.constant().value_or(0) <= 0)
    return std::nullopt;
  const std::optional<Split> split = splitMultiples(a, b);
  if (!split || split->quotient.is(0) || split->quotient.range().low < 0 ||
      split->rest.range().low < 0)
    return std::nullopt;
  return split;
}

/// Sizes are taken to be non-negative; only positions are expected to go below zero.
bool mayBeNegative(Expr a) {
  return a.usualRange().low < 0 && (a.isConstant() || a.has(trait::Varying | trait::Unreadable));
}

Expr floorRemainder(Expr a, Expr modulus) {
  return mayBeNegative(a) ? (a % modulus + modulus) % modulus : a % modulus;
}

bool isLowMask(int64_t mask) { return mask > 0 && llvm::isPowerOf2_64(mask + 1); }

/// Whether `low` fits in the trailing zero bits of `high`.
bool fillsGap(Expr high, Expr low) {
  if (low.range().low < 0 || !low.range().isBounded())
    return false;
  const auto gap = static_cast<int64_t>(llvm::NextPowerOf2(low.range().high));
  return fits(gap) && exactQuotient(high, gap).has_value();
}

} // namespace

llvm::SmallVector<Term, 8> termsOf(Expr sum) {
  if (sum.op() != Op::Sum)
    return {Term{1, sum}};
  llvm::SmallVector<Term, 8> terms;
  for (const auto [coefficient, atom] : llvm::zip(sum.get()->coefficients, sum.operands()))
    terms.push_back({coefficient, atom});
  return terms;
}

llvm::SmallVector<Term, 8> monomialsOf(Expr sum) {
  llvm::SmallVector<Term, 8> terms = termsOf(sum);
  if (sum.constantPart() != 0)
    terms.push_back({sum.constantPart(), 1});
  return terms;
}

llvm::SmallVector<Expr, 4> factorsOf(Expr atom) {
  if (atom.op() == Op::Product)
    return llvm::SmallVector<Expr, 4>(atom.operands());
  if (atom.is(1))
    return {};
  return {atom};
}

Expr sumOf(llvm::ArrayRef<Term> terms, int64_t constant) {
  bool overflow = false;
  const auto multiplyAdd = [&](int64_t a, int64_t b, int64_t addend) {
    int64_t result = 0;
    overflow |= __builtin_mul_overflow(a, b, &result) ||
                __builtin_add_overflow(result, addend, &result) || !fits(result);
    return result;
  };
  llvm::SmallVector<Term, 16> flat;
  for (const Term term : terms) {
    constant = multiplyAdd(term.coefficient, term.atom.constantPart(), constant);
    if (term.atom.op() != Op::Sum)
      flat.push_back({multiplyAdd(term.coefficient, 1, 0), term.atom});
    for (const auto [position, coefficient] : llvm::enumerate(term.atom.get()->coefficients))
      flat.push_back({multiplyAdd(term.coefficient, coefficient, 0), term.atom.operand(position)});
  }
  const auto byAge = [](Term a, Term b) { return isOlder(a.atom, b.atom); };
  if (!llvm::is_sorted(flat, byAge))
    llvm::sort(flat, byAge);

  llvm::SmallVector<Expr, 16> atoms;
  llvm::SmallVector<int64_t, 16> coefficients;
  for (size_t next = 0; next < flat.size();) {
    const Expr atom = flat[next].atom;
    int64_t coefficient = 0;
    for (; next < flat.size() && flat[next].atom == atom; ++next)
      coefficient = multiplyAdd(flat[next].coefficient, 1, coefficient);
    if (coefficient != 0) {
      atoms.push_back(atom);
      coefficients.push_back(coefficient);
    }
  }
  if (overflow)
    return makeUnknown(originHere(Reason::Wraps), atoms);
  if (const Origin *over = Budget::check(Limit::Terms, atoms.size()))
    return makeUnknown(over, atoms);
  if (atoms.empty())
    return constant;
  if (constant == 0 && atoms.size() == 1 && coefficients.front() == 1)
    return atoms.front();
  return Expr(ExprNode::get(Op::Sum, atoms, coefficients, constant));
}

Expr coefficientOf(Expr sum, Expr symbol) {
  llvm::SmallVector<Term, 8> terms;
  for (const Term term : termsOf(sum)) {
    if (term.atom.id() < symbol.id())
      continue;
    llvm::SmallVector<Expr, 4> factors = factorsOf(term.atom);
    if (auto *found = llvm::find(factors, symbol); found != factors.end()) {
      factors.erase(found);
      terms.push_back({term.coefficient, productOf(factors)});
    }
  }
  return sumOf(terms);
}

Expr operator+(Expr a, Expr b) { return b.is(0) ? a : sumOf({Term{1, a}, Term{1, b}}); }
Expr operator-(Expr a, Expr b) { return b.is(0) ? a : sumOf({Term{1, a}, Term{-1, b}}); }
Expr operator-(Expr a) { return sumOf({Term{-1, a}}); }

Expr operator*(Expr a, Expr b) {
  if (a.isConstant())
    std::swap(a, b);
  if (b.isConstant())
    return b.is(1) ? a : sumOf({Term{b.constantPart(), a}});
  llvm::SmallVector<Term, 32> terms;
  addProduct(terms, 1, a, b);
  return sumOf(terms);
}

Expr differenceOfProducts(Expr a, Expr b, Expr c, Expr d) {
  llvm::SmallVector<Term, 32> terms;
  addProduct(terms, 1, a, b);
  addProduct(terms, -1, c, d);
  return sumOf(terms);
}

Expr termwiseQuotient(Expr a, Term divisor) {
  llvm::SmallVector<Term, 8> quotient;
  for (const Term term : monomialsOf(a))
    if (const std::optional<Term> part = divideTerm(term, divisor))
      quotient.push_back(*part);
  return sumOf(quotient);
}

std::optional<Expr> exactQuotient(Expr a, Expr b) {
  if (a == b && !b.is(0))
    return Expr(1);
  const llvm::SmallVector<Term, 8> divisor = monomialsOf(b);
  if (divisor.size() != 1)
    return std::nullopt;
  llvm::SmallVector<Term, 8> terms = monomialsOf(a);
  for (Term &term : terms) {
    const std::optional<Term> part = divideTerm(term, divisor.front());
    if (!part)
      return std::nullopt;
    term = *part;
  }
  return sumOf(terms);
}

Expr operator/(Expr a, Expr b) {
  if (b.is(0))
    return makeUnknown(originHere(Reason::NotModelled, "division by zero"), {a});
  if (a.isConstant() && b.isConstant())
    return a.constantPart() / b.constantPart();
  if (const std::optional<Expr> quotient = exactQuotient(a, b))
    return *quotient;
  if (const std::optional<Split> split = splitNonNegative(a, b))
    return split->quotient + split->rest / b;
  return folded(Op::Divide, {a, b});
}

Expr operator%(Expr a, Expr b) {
  if (b.is(0))
    return makeUnknown(originHere(Reason::NotModelled, "division by zero"), {a});
  if (a.isConstant() && b.isConstant())
    return a.constantPart() % b.constantPart();
  if (exactQuotient(a, b))
    return 0;
  if (a.range().low >= 0 && a.range().high < b.range().low)
    return a;
  if (const std::optional<Split> split = splitNonNegative(a, b))
    return split->rest % b;
  return folded(Op::Remainder, {a, b});
}

Expr operator&(Expr a, Expr b) {
  if (a.isConstant() && b.isConstant())
    return a.constantPart() & b.constantPart();
  if (a.isConstant())
    std::swap(a, b);
  if (a == b || b.is(-1))
    return a;
  if (a.range().within({0, 1}) && b.range().within({0, 1}))
    return a && b;
  if (const std::optional<int64_t> mask = b.constant()) {
    if (isLowMask(*mask))
      return floorRemainder(a, *mask + 1);
    if (isLowMask(~*mask))
      return a - floorRemainder(a, -*mask);
    // `~255u`, for values that have no bit above it.
    if (const int64_t below = int64_t{UINT32_MAX} - *mask; isLowMask(below) && below < *mask)
      return a - floorRemainder(a, below + 1);
  }
  return commutative(Op::BitAnd, a, b);
}

Expr operator|(Expr a, Expr b) {
  if (a.range().within({0, 1}) && b.range().within({0, 1}))
    return a || b;
  return fillsGap(a, b) || fillsGap(b, a) ? a + b : commutative(Op::BitOr, a, b);
}

Expr operator^(Expr a, Expr b) {
  return fillsGap(a, b) || fillsGap(b, a) ? a + b : commutative(Op::BitXor, a, b);
}

Expr operator<<(Expr a, Expr bits) { return a * folded(Op::PowerOfTwo, {bits}); }

Expr operator>>(Expr a, Expr bits) {
  const Expr divisor = Expr(1) << bits;
  return mayBeNegative(a) ? select(a < 0, (a - divisor + 1) / divisor, a / divisor) : a / divisor;
}

Expr logarithm(Expr a) { return folded(Op::Logarithm, {a}); }

Expr minimum(Expr a, Expr b) {
  const Interval difference = (a - b).range();
  if (difference.high <= 0 || difference.low >= 0)
    return difference.high <= 0 ? a : b;
  return commutative(Op::Min, a, b);
}

Expr maximum(Expr a, Expr b) {
  const Interval difference = (a - b).range();
  if (difference.high <= 0 || difference.low >= 0)
    return difference.high <= 0 ? b : a;
  return commutative(Op::Max, a, b);
}

Expr select(Expr condition, Expr whenTrue, Expr whenFalse) {
  condition = truthOf(condition);
  if (condition.isConstant() || whenTrue == whenFalse)
    return condition.is(0) ? whenFalse : whenTrue;
  const auto settled = [&](Expr side, bool holds) {
    if (side.op() != Op::Select)
      return side;
    const bool isOpposite = condition.op() < Op::And && side.operand(0) == !condition;
    return side.operand(0) == condition || isOpposite ? side.operand(holds != isOpposite ? 1 : 2)
                                                      : side;
  };
  if (settled(whenTrue, true) != whenTrue || settled(whenFalse, false) != whenFalse)
    return select(condition, settled(whenTrue, true), settled(whenFalse, false));
  if (whenTrue.range().within({0, 1}) && whenFalse.range().within({0, 1}))
    return (condition && whenTrue) || (!condition && whenFalse);
  // Where the two are equal, either will do.
  if (condition.op() == Op::IsZero && condition == equal(whenTrue, whenFalse))
    return whenFalse;
  if (condition.op() == Op::IsNonZero && !condition == equal(whenTrue, whenFalse))
    return whenTrue;
  if (condition.op() == Op::IsNegative) {
    if (condition == (whenTrue < whenFalse) || condition == (whenTrue <= whenFalse))
      return minimum(whenTrue, whenFalse);
    if (condition == (whenTrue > whenFalse) || condition == (whenTrue >= whenFalse))
      return maximum(whenTrue, whenFalse);
  }
  return folded(Op::Select, {condition, whenTrue, whenFalse});
}

} // namespace dcu
