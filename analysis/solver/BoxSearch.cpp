#include "analysis/solver/BoxSearch.h"

#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

constexpr unsigned MaxNarrowingRounds = 4;
constexpr int64_t Infinity = Interval::Infinity;

/// The values of `x` for which `x * factor` is in `allowed`.
Interval preimage(Interval allowed, int64_t factor) {
  if (factor < 0)
    return preimage({-allowed.high, -allowed.low}, -factor);
  return {allowed.low == -Infinity ? -Infinity : llvm::divideCeilSigned(allowed.low, factor),
          allowed.high == Infinity ? Infinity : llvm::divideFloorSigned(allowed.high, factor)};
}

} // namespace

BoxSearch::BoxSearch(Expr condition)
    : condition(condition), tape(condition), influence(tape.symbols().size(), 1),
      pending{tape.box} {
  findIn(condition, ~Traits{0}, [&](Expr sum) {
    if (sum.op() != Op::Sum)
      return false;
    for (const Term term : termsOf(sum))
      for (size_t index = 0; index < influence.size(); ++index)
        if (term.atom == tape.symbols()[index])
          influence[index] =
              std::max(influence[index], std::abs(static_cast<double>(term.coefficient)));
    return false;
  });
}

Solution BoxSearch::run(unsigned maxBoxes) {
  for (; maxBoxes > 0 && !pending.empty(); --maxBoxes) {
    tape.box = std::move(pending.back());
    pending.pop_back();
    if (!narrow())
      continue;
    if (tape.holds())
      return solutionInBox();
    const size_t symbol = symbolToSplit();
    if (symbol == tape.box.size()) {
      // An overflow or a division by zero: neither true nor false.
      lostBox = true;
      continue;
    }
    const Interval range = tape.box[symbol];
    const bool spansZero = range.low < 0 && range.high >= 0;
    const int64_t middle = spansZero ? -1 : range.low + (range.high - range.low) / 2;
    Interval first{range.low, middle};
    Interval second{middle + 1, range.high};
    if (range.low < 0)
      std::swap(first, second);
    for (const Interval half : {second, first}) {
      pending.push_back(tape.box);
      pending.back()[symbol] = half;
    }
  }
  return {pending.empty() && !lostBox ? Solution::Verdict::Impossible
                                      : Solution::Verdict::Undecided};
}

bool BoxSearch::narrow() {
  for (unsigned round = 0;; ++round) {
    tape.evaluate();
    if (tape.result().high == 0)
      return false;
    if (tape.holds() || round == MaxNarrowingRounds)
      return true;
    changed = false;
    if (!narrowCondition(condition))
      return false;
    if (!changed)
      return true;
  }
}

bool BoxSearch::narrowCondition(Expr part) {
  if (tape.resultOf(part).low == 1)
    return true;
  switch (part.op()) {
  case Op::And:
    return llvm::all_of(part.operands(), [&](Expr operand) { return narrowCondition(operand); });
  case Op::Or: {
    const auto isOpen = [&](Expr operand) { return tape.resultOf(operand).high != 0; };
    return llvm::count_if(part.operands(), isOpen) != 1 ||
           narrowCondition(*llvm::find_if(part.operands(), isOpen));
  }
  case Op::IsNegative:
    return narrowTo(part.operand(0), {-Infinity, -1});
  case Op::IsZero:
    return narrowTo(part.operand(0), Interval::point(0));
  default:
    return true;
  }
}

bool BoxSearch::narrowTo(Expr expr, Interval allowed) {
  const Interval now = tape.resultOf(expr);
  if (now.within(allowed))
    return true;
  if (now.high < allowed.low || now.low > allowed.high)
    return false;
  if (expr.symbol()) {
    Interval &range = tape.box[llvm::find(tape.symbols(), expr) - tape.symbols().begin()];
    const Interval narrowed{std::max(range.low, allowed.low), std::min(range.high, allowed.high)};
    changed |= narrowed != range;
    range = narrowed;
    return range.low <= range.high;
  }
  if (expr.op() == Op::Divide && expr.operand(1).constant().value_or(0) > 0) {
    const int64_t slack = expr.operand(1).constantPart() - 1;
    return narrowTo(expr.operand(0),
                    allowed * Interval::point(slack + 1) +
                        Interval{allowed.low > 0 ? 0 : -slack, allowed.high < 0 ? 0 : slack});
  }
  if (expr.op() != Op::Sum)
    return true;
  const llvm::ArrayRef<int64_t> coefficients = expr.get()->coefficients;
  for (size_t target = 0; target < coefficients.size(); ++target) {
    Interval room = allowed + Interval::point(-expr.constantPart());
    for (size_t other = 0; other < coefficients.size(); ++other)
      if (other != target)
        room = room + tape.resultOf(expr.operand(other)) * Interval::point(-coefficients[other]);
    const Interval wanted = preimage(room, coefficients[target]);
    if (wanted.low > wanted.high || !narrowTo(expr.operand(target), wanted))
      return false;
  }
  return true;
}

size_t BoxSearch::symbolToSplit() const {
  size_t best = tape.box.size();
  double widest = 0;
  for (size_t index = 0; index < tape.box.size(); ++index) {
    const Interval range = tape.box[index];
    if (range.low == range.high)
      continue;
    // The host's values shape the launch, so the rest is linear once they are fixed.
    if (tape.symbols()[index].has(trait::HostCounter) && !tape.symbols()[index].has(trait::Loaded))
      return index;
    const double span =
        (static_cast<double>(range.high) - static_cast<double>(range.low) + 1) * influence[index];
    if (span > widest) {
      widest = span;
      best = index;
    }
  }
  return best;
}

Solution BoxSearch::solutionInBox() const {
  Solution solution{Solution::Verdict::Possible};
  for (const auto [symbol, range] : llvm::zip(tape.symbols(), tape.box))
    solution.values[symbol] = std::clamp<int64_t>(0, range.low, range.high);
  // Ranges pass over a divisor of zero, which a single point does not.
  return valueAt(condition, solution.values) == 1 ? solution : Solution{};
}

} // namespace dcu
