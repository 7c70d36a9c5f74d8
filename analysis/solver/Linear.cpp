// Fourier-Motzkin elimination. llvm::ConstraintSystem does not round its rows to integers, which
// is what `i < w*h` implies `i / w < h` needs.

#include "analysis/solver/Linear.h"

#include "analysis/model/ExprWalk.h"

#include "llvm/Support/MathExtras.h"

#include <map>
#include <numeric>

namespace dcu {
namespace {

constexpr size_t MaxRows = 300;
constexpr size_t MaxAtoms = 48;
constexpr unsigned MaxCases = 48;

using Coefficients = std::vector<int64_t>;
/// Rows that say `coefficients . atoms + constant <= 0`, the tightest for each left side.
using Rows = std::map<Coefficients, int64_t>;

/// Returns false if the row cannot hold.
bool addRow(Rows &rows, Coefficients coefficients, int64_t constant) {
  int64_t divisor = 0;
  for (size_t index = 0; index < coefficients.size() && divisor != 1; ++index)
    divisor = std::gcd(divisor, coefficients[index]);
  if (divisor == 0)
    return constant <= 0;
  if (divisor > 1) {
    for (int64_t &coefficient : coefficients)
      coefficient /= divisor;
    constant = llvm::divideCeilSigned(constant, divisor);
  }
  int64_t &kept = rows.try_emplace(std::move(coefficients), constant).first->second;
  kept = std::max(kept, constant);
  return true;
}

/// Adds the sum of the two rows in which `column` cancels. One that overflows is left out.
bool addCombination(Rows &rows, const Rows::value_type &upper, const Rows::value_type &lower,
                    size_t column) {
  const int64_t divisor = std::gcd(upper.first[column], lower.first[column]);
  const int64_t upperFactor = -lower.first[column] / divisor;
  const int64_t lowerFactor = upper.first[column] / divisor;
  bool overflow = false;
  const auto combine = [&](int64_t a, int64_t b) {
    overflow |= __builtin_mul_overflow(a, upperFactor, &a) ||
                __builtin_mul_overflow(b, lowerFactor, &b) || __builtin_add_overflow(a, b, &a) ||
                a == INT64_MIN;
    return a;
  };
  Coefficients sum(upper.first.size());
  for (size_t index = 0; index < sum.size(); ++index)
    sum[index] = combine(upper.first[index], lower.first[index]);
  const int64_t constant = combine(upper.second, lower.second);
  return overflow || addRow(rows, std::move(sum), constant);
}

/// Prefers columns whose elimination loses nothing over the integers, then those that add least.
size_t columnToEliminate(const Rows &rows) {
  struct Count {
    size_t uppers = 0;
    size_t lowers = 0;
    bool isUpperScaled = false;
    bool isLowerScaled = false;
  };
  llvm::SmallVector<Count, MaxAtoms> counts(rows.begin()->first.size());
  for (const auto &[coefficients, constant] : rows)
    for (const auto [count, coefficient] : llvm::zip(counts, coefficients)) {
      count.uppers += coefficient > 0;
      count.lowers += coefficient < 0;
      count.isUpperScaled |= coefficient > 1;
      count.isLowerScaled |= coefficient < -1;
    }
  const auto costOf = [](const Count &count) {
    return std::tuple(count.uppers + count.lowers == 0, count.isUpperScaled && count.isLowerScaled,
                      count.uppers * count.lowers);
  };
  const size_t best =
      llvm::min_element(counts, [&](auto &a, auto &b) { return costOf(a) < costOf(b); }) -
      counts.begin();
  return best;
}

bool eliminationFails(Rows rows) {
  while (!rows.empty()) {
    const size_t column = columnToEliminate(rows);
    Rows uppers;
    Rows lowers;
    for (auto row = rows.begin(); row != rows.end();)
      if (const int64_t coefficient = row->first[column]; coefficient == 0)
        ++row;
      else
        (coefficient > 0 ? uppers : lowers).insert(rows.extract(row++));
    for (const auto &upper : uppers)
      for (const auto &lower : lowers) {
        if (!addCombination(rows, upper, lower, column))
          return true;
        if (rows.size() > MaxRows)
          return false;
      }
  }
  return false;
}

/// The linear consequences of a conjunction.
class Relaxation {
public:
  explicit Relaxation(Expr condition) {
    for (const Expr part : conjunctsOf(condition)) {
      if (part.op() == Op::IsNegative)
        atMostZero(part.operand(0) + 1);
      if (part.op() == Op::IsZero)
        between(0, part.operand(0), 0);
    }
    for (size_t next = 0; next < atoms.size() && atoms.size() <= MaxAtoms; ++next)
      define(atoms[next], condition);
  }

  bool isImpossible() const {
    if (atoms.size() > MaxAtoms)
      return false;
    Rows rows;
    for (const Expr bound : bounds) {
      Coefficients coefficients(atoms.size());
      for (const Term term : termsOf(bound))
        coefficients[llvm::find(atoms, term.atom) - atoms.begin()] = term.coefficient;
      if (!addRow(rows, std::move(coefficients), bound.constantPart()))
        return true;
    }
    return eliminationFails(std::move(rows));
  }

private:
  void atMostZero(Expr sum) {
    bounds.insert(sum);
    for (const Term term : termsOf(sum))
      atoms.insert(term.atom);
  }

  void between(Expr low, Expr value, Expr high) {
    atMostZero(low - value);
    atMostZero(value - high);
  }

  void define(Expr atom, Expr condition) {
    if (atom.range().low > -Interval::Infinity)
      atMostZero(Expr(atom.range().low) - atom);
    if (atom.range().high < Interval::Infinity)
      atMostZero(atom - atom.range().high);
    if (atom.op() == Op::Min || atom.op() == Op::Max)
      for (const Expr operand : atom.operands())
        atMostZero(atom.op() == Op::Min ? atom - operand : operand - atom);
    if (atom.op() == Op::Divide || atom.op() == Op::Remainder)
      defineDivision(atom, condition);
    if (atom.op() >= Op::BitAnd && atom.op() <= Op::BitXor)
      defineBitwise(atom);
  }

  void defineDivision(Expr atom, Expr condition) {
    const Expr dividend = atom.operand(0);
    const Expr divisor = atom.operand(1);
    if (divisor.range().low <= 0)
      return;
    const Expr remainder = dividend - dividend / divisor * divisor;
    const bool nonNegative = assuming(condition, dividend >= 0).is(1);
    between(nonNegative ? Expr(0) : Expr(1) - divisor, remainder, divisor - 1);
    if (atom.op() == Op::Remainder)
      between(remainder, atom, remainder);
  }

  void defineBitwise(Expr atom) {
    const Expr a = atom.operand(0);
    const Expr b = atom.operand(1);
    if (atom.op() == Op::BitAnd) {
      for (const Expr operand : {a, b})
        if (operand.range().low >= 0)
          atMostZero(atom - operand);
    } else if (a.range().low >= 0 && b.range().low >= 0) {
      atMostZero(atom - a - b);
    }
  }

  ExprSet bounds;
  ExprSet atoms;
};

/// Conditions of which one must hold, each simpler than `condition`.
llvm::SmallVector<Expr, 4> casesOf(Expr condition) {
  const ExprSet choices = findIn(condition, ~Traits{0}, [](Expr expr) {
    return expr.op() == Op::Select || expr.op() == Op::Min || expr.op() == Op::Max;
  });
  if (!choices.empty()) {
    const Expr choice = choices.front();
    const Expr first = choice.operands().drop_back().back();
    const Expr second = choice.operands().back();
    Expr takesFirst = choice.operand(0);
    if (choice.op() != Op::Select)
      takesFirst = choice.op() == Op::Min ? first < second : first > second;
    return {takesFirst && Substitution(choice, first)(condition),
            !takesFirst && Substitution(choice, second)(condition)};
  }
  llvm::SmallVector<Expr, 4> cases;
  const llvm::SmallVector<Expr, 8> parts = conjunctsOf(condition);
  for (const Expr part : llvm::reverse(parts)) {
    if (part.op() != Op::Or && part.op() != Op::IsNonZero)
      continue;
    const Expr others = Substitution(part, 1)(condition);
    if (part.op() == Op::IsNonZero)
      return {others && part.operand(0) < 0, others && part.operand(0) > 0};
    for (const Expr alternative : part.operands())
      cases.push_back(others && alternative);
    break;
  }
  return cases;
}

bool refute(Expr condition, unsigned &casesLeft) {
  if (condition.isConstant() || casesLeft == 0)
    return condition.is(0);
  --casesLeft;
  if (Relaxation(condition).isImpossible())
    return true;
  const llvm::SmallVector<Expr, 4> cases = casesOf(condition);
  return !cases.empty() && llvm::all_of(cases, [&](Expr one) { return refute(one, casesLeft); });
}

} // namespace

bool isLinearlyImpossible(Expr condition) {
  unsigned casesLeft = MaxCases;
  return refute(condition, casesLeft);
}

} // namespace dcu
