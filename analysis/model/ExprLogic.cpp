// Comparisons and connectives that keep conditions canonical.

#include "analysis/model/Budget.h"
#include "analysis/model/Expr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace dcu {
namespace {

/// Among more conditions than this, opposites are not looked for: that compares all pairs.
constexpr size_t MostCompared = 64;

Expr comparison(Op op, Expr operand) {
  const Expr expr(ExprNode::get(op, {operand}));
  return expr.range().isPoint() ? Expr(expr.range().low) : expr;
}

/// Divides the coefficients by their greatest common divisor, and returns it.
int64_t reduce(llvm::MutableArrayRef<Term> terms) {
  int64_t divisor = 0;
  for (const Term term : terms)
    divisor = std::gcd(divisor, term.coefficient);
  for (Term &term : terms)
    term.coefficient /= divisor;
  return divisor;
}

Expr isZero(Expr value) {
  if (!value.range().contains(0) || value.isConstant())
    return value.is(0) ? 1 : 0;
  llvm::SmallVector<Term, 8> terms = termsOf(value);
  const int64_t divisor = reduce(terms);
  if (value.constantPart() % divisor != 0)
    return 0;
  const int64_t constant = value.constantPart() / divisor;
  if (const Term only = terms.front(); terms.size() == 1) {
    const int64_t wanted = -constant * only.coefficient;
    if (only.atom.isCondition())
      return wanted != 0 ? only.atom : !only.atom;
    // A status code that a helper chose: `(bad ? -1 : 0) == 0`.
    if (only.atom.op() == Op::Select &&
        (only.atom.operand(1).isConstant() || only.atom.operand(2).isConstant()))
      return select(only.atom.operand(0), equal(only.atom.operand(1), wanted),
                    equal(only.atom.operand(2), wanted));
  }
  const Expr reduced = sumOf(terms, constant);
  return comparison(Op::IsZero, terms.front().coefficient < 0 ? -reduced : reduced);
}

llvm::SmallVector<Expr, 8> partsOf(Op op, Expr condition) {
  if (condition.op() == op)
    return llvm::SmallVector<Expr, 8>(condition.operands());
  return {condition};
}

bool areOpposite(Expr a, Expr b) {
  if (a.op() == Op::IsNegative && b.op() == Op::IsNegative)
    return a.operand(0).constantPart() + b.operand(0).constantPart() == -1 &&
           llvm::equal(termsOf(a.operand(0)), termsOf(b.operand(0)), [](Term x, Term y) {
             return x.atom == y.atom && x.coefficient == -y.coefficient;
           });
  return ((a.op() == Op::IsZero && b.op() == Op::IsNonZero) ||
          (a.op() == Op::IsNonZero && b.op() == Op::IsZero)) &&
         a.operand(0) == b.operand(0);
}

/// `And` or `Or` over `conditions`.
Expr connect(Op op, llvm::ArrayRef<Expr> conditions) {
  const int neutral = op == Op::And ? 1 : 0;
  llvm::SmallVector<Expr, 8> parts;
  for (const Expr condition : conditions) {
    const Expr truth = truthOf(condition);
    if (truth.is(1 - neutral))
      return truth;
    if (truth.is(neutral))
      continue;
    // The parts of one operand have been compared with each other already.
    const size_t earlier = conditions.size() <= MostCompared ? parts.size() : 0;
    for (const Expr part : partsOf(op, truth)) {
      const auto before = llvm::ArrayRef(parts).take_front(earlier);
      if (llvm::any_of(before, [&](Expr other) { return areOpposite(part, other); }))
        return 1 - neutral;
      if (!llvm::is_contained(before, part))
        parts.push_back(part);
    }
  }
  llvm::sort(parts, isOlder);
  parts.erase(llvm::unique(parts), parts.end());
  if (parts.size() <= 1)
    return parts.empty() ? Expr(neutral) : parts.front();
  return Expr(ExprNode::get(op, parts));
}

Expr negationOf(Expr a) {
  switch (a.op()) {
  case Op::IsNegative:
    return comparison(Op::IsNegative, sumOf({Term{-1, a.operand(0)}}, -1));
  case Op::IsZero:
    return comparison(Op::IsNonZero, a.operand(0));
  case Op::IsNonZero:
    return comparison(Op::IsZero, a.operand(0));
  case Op::And:
  case Op::Or: {
    // Negation walks a condition as a tree.
    if (const Origin *over = Budget::check(Limit::NegatedWeight, a.get()->weight))
      return truthOf(makeUnknown(over, {a}, {0, 1}));
    llvm::SmallVector<Expr, 8> negated;
    for (const Expr operand : a.operands())
      negated.push_back(!operand);
    return a.op() == Op::And ? anyOf(negated) : allOf(negated);
  }
  default:
    return isZero(a);
  }
}

} // namespace

Expr operator<(Expr a, Expr b) {
  const Expr difference = a - b;
  if (difference.range().high < 0 || difference.range().low >= 0)
    return difference.range().high < 0 ? 1 : 0;
  llvm::SmallVector<Term, 8> terms = termsOf(difference);
  const int64_t divisor = reduce(terms);
  return comparison(Op::IsNegative,
                    sumOf(terms, llvm::divideFloorSigned(difference.constantPart(), divisor)));
}

Expr equal(Expr a, Expr b) { return isZero(a - b); }

Expr truthOf(Expr a) {
  if (a.isConstant())
    return a.is(0) || a.is(1) ? a : Expr(1);
  return a.isCondition() ? a : !isZero(a);
}

Expr operator!(Expr a) {
  const ExprNode *&known = a.get()->negation;
  if (!known)
    known = negationOf(a).get();
  return Expr(known);
}

Expr allOf(llvm::ArrayRef<Expr> conditions) { return connect(Op::And, conditions); }

Expr anyOf(llvm::ArrayRef<Expr> conditions) {
  const Expr whole = connect(Op::Or, conditions);
  if (whole.op() != Op::Or)
    return whole;
  // Paths that meet again share most of their conditions: (p && a) || (p && b) is p && (a || b).
  llvm::SmallVector<Expr, 8> common = partsOf(Op::And, whole.operand(0));
  for (const Expr alternative : whole.operands().drop_front()) {
    const llvm::SmallVector<Expr, 8> parts = partsOf(Op::And, alternative);
    llvm::erase_if(common, [&](Expr part) { return !llvm::is_contained(parts, part); });
  }
  if (common.empty())
    return whole;
  llvm::SmallVector<Expr, 8> rests;
  for (const Expr alternative : whole.operands()) {
    llvm::SmallVector<Expr, 8> parts = partsOf(Op::And, alternative);
    llvm::erase_if(parts, [&](Expr part) { return llvm::is_contained(common, part); });
    rests.push_back(allOf(parts));
  }
  return allOf(common) && anyOf(rests);
}

llvm::SmallVector<Expr, 8> conjunctsOf(Expr condition) {
  return condition.is(1) ? llvm::SmallVector<Expr, 8>() : partsOf(Op::And, condition);
}

} // namespace dcu
