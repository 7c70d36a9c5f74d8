#include "analysis/solver/Polynomial.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace dcu {
namespace {

/// By degree, then by the newest factors: an order that multiplication keeps.
bool isLowerMonomial(Term a, Term b) {
  const llvm::SmallVector<Expr, 4> left = factorsOf(a.atom);
  const llvm::SmallVector<Expr, 4> right = factorsOf(b.atom);
  if (left.size() != right.size())
    return left.size() < right.size();
  return std::lexicographical_compare(left.rbegin(), left.rend(), right.rbegin(), right.rend(),
                                      [](Expr x, Expr y) { return x.id() < y.id(); });
}

Expr leadingTermOf(Expr sum) {
  return sumOf(*llvm::max_element(monomialsOf(sum), isLowerMonomial));
}

} // namespace

ExprSet variablesOf(Expr sum) {
  ExprSet variables;
  for (const Term term : termsOf(sum))
    variables.insert_range(factorsOf(term.atom));
  return variables;
}

Expr withoutTermsOf(Expr sum, Traits traits) {
  llvm::SmallVector<Term, 8> terms = monomialsOf(sum);
  llvm::erase_if(terms, [&](Term term) { return term.atom.has(traits); });
  return sumOf(terms);
}

Expr polynomialQuotient(Expr dividend, Expr divisor) {
  constexpr unsigned MaxRounds = 32;
  if (dividend == divisor)
    return 1;
  if (const llvm::SmallVector<Term, 8> terms = monomialsOf(divisor); terms.size() == 1)
    return termwiseQuotient(dividend, terms.front());
  const Expr leading = leadingTermOf(divisor);
  Expr quotient = 0;
  for (unsigned round = 0; round < MaxRounds && !dividend.is(0); ++round) {
    const Expr first = leadingTermOf(dividend);
    const std::optional<Expr> part = exactQuotient(first, leading);
    quotient = quotient + part.value_or(0);
    dividend = part ? differenceOfProducts(dividend, 1, *part, divisor) : dividend - first;
  }
  return quotient;
}

int64_t contentOf(Expr sum) {
  int64_t content = 0;
  for (const Term term : monomialsOf(sum))
    content = std::gcd(content, term.coefficient);
  return content;
}

Expr tightened(Expr sum) {
  llvm::SmallVector<Term, 8> terms = termsOf(sum);
  int64_t divisor = 0;
  for (const Term term : terms)
    divisor = std::gcd(divisor, term.coefficient);
  if (divisor <= 1)
    return sum;
  for (Term &term : terms)
    term.coefficient /= divisor;
  return sumOf(terms, llvm::divideFloorSigned(sum.constantPart(), divisor));
}

} // namespace dcu
