#include "analysis/frontend/evaluate/interpreter/LoopFormulas.h"

#include "analysis/solver/Facts.h"

namespace dcu {
namespace {

/// Larger steps belong to a sum of data, which is no index.
constexpr int64_t LargestStep = int64_t{1} << 20;
constexpr unsigned HeaviestUpdate = 400;

/// It keeps a proof from relying on `doubt` being false, and a witness from relying on it at all.
Expr perhaps(Expr doubt) {
  return doubt.is(0) ? doubt
                     : doubt && makeUnknown(originHere(Reason::LoopCarried), {doubt}, {0, 1});
}

/// Whether `later` can hold in the iteration after one in which only `earlier` does.
bool mayFollow(Expr earlier, Expr later, Expr counter) {
  return earlier.op() != Op::IsNegative || later.op() != Op::IsNegative ||
         (earlier.operand(0) + Substitution(counter, counter + 1)(later.operand(0))).range().low <=
             -2;
}

/// An unsigned counter that is tested for `> 0` passes again only if it has jumped over 0.
Expr monotonicChoice(Expr choice, Expr counter) {
  llvm::SmallVector<Expr, 4> ways;
  for (const Expr way : choice.operands()) {
    const bool mayBeginLater = llvm::any_of(choice.operands(), [&](Expr other) {
      return other != way && mayFollow(other, way, counter);
    });
    ways.push_back(way &&
                   (Substitution(counter, 0)(way) || (mayBeginLater ? perhaps(way) : Expr(0))));
  }
  return anyOf(ways);
}

Expr monotonicInequality(Expr test, Expr counter) {
  Expr distance = test.operand(0);
  Expr step = coefficientOf(distance, counter);
  if (step.is(0) || mentions(distance - step * counter, counter))
    return test && truthOf(makeUnknown(originHere(Reason::LoopCarried), {test}));
  if (step.usualRange().low < 0) {
    distance = -distance;
    step = -step;
  }
  const Expr start = distance - step * counter;
  return distance < 0 || (distance > 0 && perhaps(start > 0 || step < 1 || truthOf(start % step)));
}

/// The values of `next - head`, if `head` is only ever added to.
std::optional<Interval> stepRange(Expr next, Expr head) {
  if (!symbolsIn(next - head, trait::Unknown).contains(head))
    return (next - head).range();
  for (const Term term : termsOf(next)) {
    const Expr rest = next - term.atom;
    if (term.atom.op() != Op::Select || symbolsIn(rest, trait::Unknown).contains(head))
      continue;
    const std::optional<Interval> first = stepRange(term.atom.operand(1), head);
    const std::optional<Interval> second = first ? stepRange(term.atom.operand(2), head) : first;
    return second ? std::optional(hull(*first, *second) + rest.range()) : std::nullopt;
  }
  return std::nullopt;
}

/// What the counter has to meet for `value` to be `choice`.
Expr whenChosen(Expr value, Expr choice, Expr counter) {
  if (value.op() != Op::Select)
    return value == choice ? 1 : 0;
  const auto side = [&](Expr test, Expr taken) {
    llvm::SmallVector<Expr, 8> parts = conjunctsOf(test);
    llvm::erase_if(parts, [&](Expr part) { return !isFixedBy(part, counter); });
    return allOf(parts) && whenChosen(taken, choice, counter);
  };
  return side(value.operand(0), value.operand(1)) || side(!value.operand(0), value.operand(2));
}

/// For a variable that is only ever set from the counter, as the position of the best element so
/// far is: what it began with, or what some earlier iteration gave it.
std::optional<Expr> earlierChoice(Expr start, Expr head, Expr next, Expr counter) {
  ExprSet assigned = choicesOf(next);
  assigned.remove(head);
  if (llvm::none_of(assigned, [&](Expr value) { return mentions(value, counter); }) ||
      !llvm::all_of(assigned, [&](Expr value) { return isFixedBy(value, counter); }))
    return std::nullopt;
  const auto unknown = [&](Interval range) {
    return makeUnknown(head.symbol()->origin, {head}, range);
  };
  Substitution earlier(counter, minimum(unknown({0, LargestInput}), counter - 1));
  const bool isShort = next.get()->weight <= HeaviestUpdate;
  Expr value = start;
  for (const Expr choice : assigned)
    value = select(counter > 0 && unknown({0, 1}) &&
                       (isShort ? earlier(whenChosen(next, choice, counter)) : 1),
                   earlier(choice), value);
  return value;
}

/// For a variable that moves by a piece or by what is left, as in `done += min(piece, n - done)`.
std::optional<Expr> clampedSteps(Expr start, Expr head, Expr next, Expr counter) {
  for (const Term term : termsOf(next)) {
    if (term.atom.op() != Op::Min || term.atom.operands().size() != 2 ||
        std::abs(term.coefficient) != 1)
      continue;
    const auto nextWith = [&](Expr operand) {
      return next + (operand - term.atom) * term.coefficient;
    };
    for (const unsigned first : {0, 1}) {
      const Expr piece = (nextWith(term.atom.operand(first)) - head) * term.coefficient;
      const Expr end = nextWith(term.atom.operand(1 - first));
      if (!isFixedBy(piece + end * 2, counter) || mentions(piece + end * 2, counter))
        continue;
      const Expr way = (end - start) * term.coefficient;
      const Expr pieces = piece * counter;
      // What holds for any signs, and is harder to reason about.
      const Expr moved = select(counter > 0, minimum(pieces, way + minimum(0, pieces - piece)), 0);
      return start + select(piece >= 0 && way >= 0, minimum(pieces, way), moved) * term.coefficient;
    }
  }
  return std::nullopt;
}

} // namespace

bool isFixedBy(Expr value, Expr counter) {
  return !anySymbolNewerThan(value, counter, std::not_fn(isNamedConstant));
}

Expr monotonic(Expr condition, Expr counter) {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(condition);
  for (Expr &part : parts) {
    if (part.op() == Op::Or && !part.has(trait::Unreadable) && mentions(part, counter))
      part = monotonicChoice(part, counter);
    else if (part.op() == Op::IsNonZero && mentions(part, counter))
      part = monotonicInequality(part, counter);
  }
  return allOf(parts);
}

std::optional<Expr> tripCount(Expr condition, Expr counter) {
  std::optional<Expr> least;
  for (const Expr part : conjunctsOf(condition)) {
    if (part.op() != Op::IsNegative)
      return std::nullopt;
    // `step * progress + start < 0`, where the loop counts or doubles.
    const bool doubles = coefficientOf(part.operand(0), counter).is(0);
    const Expr progress = doubles ? Expr(1) << counter : counter;
    const Expr step = coefficientOf(part.operand(0), progress);
    const Expr start = part.operand(0) - step * progress;
    if (step.usualRange().low < 0 || step.is(0) || mentions(start, counter) ||
        (doubles && !step.isConstant()))
      return std::nullopt;
    const Expr needed = (step - 1 - start) / step;
    const Expr trips = doubles ? logarithm(needed) : maximum(0, needed);
    least = least ? minimum(*least, trips) : trips;
  }
  return least;
}

std::optional<Expr> mostTrips(Expr condition, Expr counter) {
  llvm::SmallVector<Expr, 8> limits = conjunctsOf(condition);
  llvm::erase_if(limits, [&](Expr part) {
    return !isFixedBy(part, counter) || !tripCount(part, counter) ||
           coefficientOf(part.operand(0), counter).range().low < 1;
  });
  return tripCount(allOf(limits), counter);
}

Expr inPreviousIteration(Expr condition, Expr counter) {
  Substitution earlier(counter, counter - 1);
  for (const Expr value : symbolsIn(condition, trait::Unreadable | trait::Input))
    if (!isFixedBy(value, counter))
      earlier.bind(value, makeSymbol(*value.symbol()));
  return earlier(condition);
}

std::optional<Expr> formulaFor(Expr start, Expr head, Expr next, Expr counter) {
  if (isFixedBy(next - head, counter)) {
    const Expr growth = coefficientOf(next - head, counter);
    const Expr first = next - head - growth * counter;
    if (!mentions(first, counter) && !mentions(growth, counter))
      return start + first * counter + growth * ((counter * counter - counter) / 2);
    // A step that depends on the position in the grid: all that is known is where it begins.
    if ((next - head).has(trait::Block))
      return start + select(counter > 0, makeUnknown(head.symbol()->origin, {head}), 0);
  }
  if (const std::optional<Expr> clamped = clampedSteps(start, head, next, counter))
    return clamped;
  if (const std::optional<Expr> chosen = earlierChoice(start, head, next, counter))
    return chosen;
  const std::optional<Interval> step =
      next.get()->weight <= HeaviestUpdate ? stepRange(next, head) : std::nullopt;
  if (!step || (step->low < 0 && step->high > 0))
    return std::nullopt;
  const int64_t longest = std::max(-step->low, step->high);
  if (longest > LargestStep && (next - head).has(trait::Loaded))
    return std::nullopt;
  Expr distance = makeUnknown(head.symbol()->origin, {head}, {0, Interval::Infinity});
  if (longest <= LargestStep)
    distance = minimum(distance, counter * longest);
  return step->low < 0 ? start - distance : start + distance;
}

std::vector<Interval> rangesOf(llvm::ArrayRef<Recurrence> variables, Expr repeats) {
  // An end that still moves after these rounds is given up.
  constexpr unsigned PatientRounds = 3;
  std::vector<Interval> ranges;
  for (const Recurrence &variable : variables)
    ranges.push_back(variable.start.range());
  for (unsigned round = 0;; ++round) {
    llvm::SmallVector<Expr, 8> known{repeats};
    for (const auto [variable, range] : llvm::zip(variables, ranges))
      known.append({range.low > -LargestWideInput ? variable.head >= range.low : 1,
                    range.high < LargestWideInput ? variable.head <= range.high : 1});
    Facts facts(allOf(known));
    bool hasMoved = false;
    for (const auto [variable, range] : llvm::zip(variables, ranges)) {
      Interval wider = facts.areContradictory()
                           ? range
                           : hull(range, facts.rangeOf(facts.rewrite(variable.next)));
      if (round >= PatientRounds)
        wider = {wider.low < range.low ? -Interval::Infinity : range.low,
                 wider.high > range.high ? Interval::Infinity : range.high};
      hasMoved |= std::exchange(range, wider) != wider;
    }
    if (!hasMoved)
      return ranges;
  }
}

} // namespace dcu
