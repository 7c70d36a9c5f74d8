#include "analysis/solver/Prover.h"

#include "analysis/solver/Polynomial.h"

#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

namespace dcu {
namespace {

constexpr unsigned StepsPerAside = 40;
/// What taking a condition apart counts as.
constexpr unsigned StepsPerCase = 4;
/// Once there is a bound, a tighter one is worth only so much more work.
constexpr unsigned StepsToTighten = 12;
constexpr unsigned MaxAsides = 6;
constexpr unsigned MaxFactsPerProof = 24;
constexpr unsigned MaxSplits = 8;
constexpr unsigned MaxPivots = 3;
constexpr unsigned MaxKeptCases = 256;
/// The end of a range past these comes from a type, and says nothing about the program.
constexpr int64_t LargestUsefulEnd = int64_t{1} << 29;
constexpr int64_t LargestEndInBound = 1024;

constexpr Traits Changing = trait::Varying | trait::Loaded | trait::HostCounter;

bool isChoice(Expr variable) {
  return variable.op() == Op::Select || variable.op() == Op::Min || variable.op() == Op::Max ||
         variable.isCondition();
}

bool isNewer(Expr a, Expr b) { return a.id() > b.id(); }

/// One of the ways that a choice can go.
struct Way {
  Expr condition;
  Expr value;
};

llvm::SmallVector<Way, 2> waysOfValue(Expr choice) {
  if (choice.isCondition())
    return {{choice, 1}, {!choice, 0}};
  const Expr first = choice.operands().drop_back().back();
  const Expr second = choice.operands().back();
  Expr takesFirst = choice.operand(0);
  if (choice.op() != Op::Select)
    takesFirst = choice.op() == Op::Min ? first < second : first > second;
  return {{takesFirst, first}, {!takesFirst, second}};
}

llvm::SmallVector<Way, 2> waysOfFact(Expr choice) {
  if (choice.op() == Op::IsNonZero)
    return {{choice.operand(0) < 0, 1}, {choice.operand(0) > 0, 1}};
  if (choice.op() != Op::Or)
    return waysOfValue(choice);
  llvm::SmallVector<Way, 2> ways;
  for (const Expr alternative : choice.operands())
    ways.push_back({alternative, 1});
  return ways;
}

} // namespace

/// One question. Its answer is a lower bound: 0 in a proof, and no expression at all where the
/// facts cannot hold.
class Prover::Search {
public:
  using Answer = std::optional<Expr>;

  Search(Prover &prover, Vocabulary vocabulary, unsigned steps)
      : prover(prover), vocabulary(vocabulary),
        reserve(prover.stepsLeft - std::min(steps, prover.stepsLeft)) {}

  /// Tries without the disjunctions among the facts, and then by their cases.
  Answer solve(Case &facts, Expr value) {
    if (facts.areContradictory())
      return Expr();
    const std::optional<Expr> choice = choiceBearingOn(facts, value);
    Answer answer;
    {
      const llvm::SaveAndRestore forCases(reserve, choice ? reserve + spare() * 2 / 3 : reserve);
      answer = descend(facts, value);
    }
    return answer || !choice ? answer : split(facts, value, *choice, waysOfFact(*choice));
  }

  Answer descend(Case &facts, Expr value) {
    if (isProof()) {
      value = tightened(value);
      const Interval range = facts.rangeOf(value);
      if (range.low >= 0 || range.high < 0)
        return range.low >= 0 ? Answer(0) : std::nullopt;
    } else if (vocabulary(value)) {
      return value;
    }
    if (used.size() >= MaxFactsPerProof || !spend(1))
      return std::nullopt;
    if (const auto [known, isNew] = answers.try_emplace({&facts, value}); !isNew)
      return known->second;
    Answer answer;
    for (const Expr pivot : pivotsOf(facts, value))
      if (!answer)
        answer = eliminate(facts, value, pivot);
    return answers[{&facts, value}] = answer;
  }

private:
  /// `scale * value >= rest`, by `fact`.
  struct Step {
    Expr fact;
    Expr scale;
    Expr rest;
    /// Less is tried first.
    std::tuple<bool, size_t, size_t, size_t> cost;
  };

  bool isProof() const { return !vocabulary; }
  bool mustGo(Expr variable) const {
    return isProof() ? variable.has(Changing) : !vocabulary(variable);
  }
  unsigned spare() const { return prover.stepsLeft - std::min(reserve, prover.stepsLeft); }
  bool spend(unsigned steps) {
    if (spare() == 0)
      return false;
    prover.stepsLeft -= std::min(steps, prover.stepsLeft);
    return true;
  }

  /// The newest variable goes first, as inner loops and operations are bounded by older ones.
  llvm::SmallVector<Expr, 4> pivotsOf(Case &facts, Expr value) const {
    llvm::SmallVector<Expr, 8> variables = variablesOf(value).takeVector();
    llvm::sort(variables, isNewer);
    if (const auto *newest = llvm::find_if(variables, [&](Expr one) { return mustGo(one); });
        newest != variables.end())
      return {*newest};
    // Among sizes there is no such order: those that pull the value down are worth a try.
    ExprSet pivots;
    if (const auto *operation = llvm::find_if(variables, [](Expr one) { return !one.symbol(); });
        operation != variables.end())
      pivots.insert(*operation);
    const llvm::SmallVector<Term, 8> terms = termsOf(value);
    for (const Term term : llvm::reverse(terms))
      if (facts.rangeOf(sumOf(term)).low < 0)
        pivots.insert_range(llvm::reverse(factorsOf(term.atom)));
    if (pivots.empty())
      pivots.insert_range(variables);
    return llvm::SmallVector<Expr, 4>(pivots.getArrayRef().take_front(MaxPivots));
  }

  Answer eliminate(Case &facts, Expr value, Expr pivot) {
    Answer best;
    const llvm::SaveAndRestore keptReserve(reserve);
    for (const Step &step : stepsFor(facts, value, pivot)) {
      const Answer answer = take(facts, step);
      if (answer && (isProof() || !answer->exists()))
        return answer;
      if (answer && !best)
        reserve += spare() - std::min(spare(), StepsToTighten);
      if (answer && (!best || facts.rangeOf(*answer - *best).low >= 0))
        best = answer;
    }
    if (!isChoice(pivot) || (best && pivot.op() != Op::Select))
      return best;
    const Answer byCases = split(facts, value, pivot, waysOfValue(pivot));
    return best ? best : byCases;
  }

  Answer take(Case &facts, const Step &step) {
    used.push_back(step.fact);
    // Over the integers, `s * value > -s` is enough.
    const Answer answer = descend(facts, isProof() ? step.rest + (step.scale - 1) : step.rest);
    used.pop_back();
    return answer && answer->exists() && !isProof() ? *answer / step.scale : answer;
  }

  /// `w*i < w*h` gives `i <= h - 1`.
  void addWholeCounts(Case &facts, Expr counter, ExprSet &known) {
    for (const Expr fact : facts.about(counter)) {
      const Expr stride = -coefficientOf(fact, counter);
      if (stride.isConstant() || stride.has(Changing))
        continue;
      const Expr count = polynomialQuotient(fact + 1, stride);
      if (count * stride == fact + 1 && prover.isNotNegative(facts, stride))
        known.insert(count - 1);
    }
  }

  llvm::SmallVector<Step, 8> stepsFor(Case &facts, Expr value, Expr pivot) {
    ExprSet known;
    known.insert_range(facts.about(pivot));
    if (pivot.has(trait::DeviceCounter))
      addWholeCounts(facts, pivot, known);
    known.insert_range(prover.definitionsOf(facts, pivot));
    for (const Expr operation : facts.operationsOn(pivot))
      known.insert_range(prover.definitionsOf(facts, operation));
    known.remove_if([&](Expr fact) { return llvm::is_contained(used, fact); });
    const size_t firstFromRange = known.size();
    const Interval range = isProof() ? facts.rangeOf(pivot) : pivot.range();
    const int64_t largest = isProof() ? LargestUsefulEnd : LargestEndInBound;
    if (std::abs(range.low) < largest)
      known.insert(pivot - range.low);
    if (std::abs(range.high) < largest)
      known.insert(Expr(range.high) - pivot);

    const Expr weight = coefficientOf(value, pivot);
    llvm::SmallVector<Step, 8> steps;
    for (const auto [position, fact] : llvm::enumerate(known)) {
      std::optional<Step> step = cancel(facts, value, weight, fact, coefficientOf(fact, pivot));
      if (!step)
        continue;
      const size_t left =
          llvm::count_if(variablesOf(step->rest), [&](Expr one) { return mustGo(one); });
      step->cost = {!isProof() && position >= firstFromRange, left,
                    isProof() ? termsOf(step->rest).size() : 0, position};
      steps.push_back(*step);
    }
    llvm::sort(steps, [](const Step &a, const Step &b) { return a.cost < b.cost; });
    return steps;
  }

  /// Takes a multiple of `fact` off `value`. The two weights are those of the pivot in them.
  std::optional<Step> cancel(Case &facts, Expr value, Expr weight, Expr fact, Expr factWeight) {
    if (factWeight.is(0))
      return std::nullopt;
    const Interval sign = facts.rangeOf(weight) * facts.rangeOf(factWeight);
    if (sign.high <= 0)
      return std::nullopt;
    const int64_t content = contentOf(factWeight);
    Expr scale = content / std::gcd(content, contentOf(weight));
    Expr multiple = polynomialQuotient(weight * scale, factWeight);
    if (multiple.is(0)) {
      const bool isFalling = facts.rangeOf(factWeight).high < 0;
      scale = isFalling ? -factWeight : factWeight;
      multiple = isFalling ? -weight : weight;
      if (facts.rangeOf(scale).low < 1 || (!isProof() && !vocabulary(scale)))
        return std::nullopt;
    }
    if (facts.rangeOf(multiple).low < 0) {
      // The pivot may pull both ways, as `i / w` does in a transposed index.
      llvm::SmallVector<Term, 8> terms = monomialsOf(multiple);
      llvm::erase_if(terms, [&](Term term) { return facts.rangeOf(sumOf(term)).low < 0; });
      if (!terms.empty() && !prover.askAside(facts, multiple))
        multiple = sumOf(terms);
      else if (terms.empty() &&
               (facts.rangeOf(multiple).high <= 0 || !prover.askAside(facts, multiple)))
        return std::nullopt;
    } else if (multiple.constantPart() < 0 && isProof() && !factWeight.isConstant()) {
      multiple = multiple - multiple.constantPart();
    }
    return Step{fact, scale, differenceOfProducts(value, scale, fact, multiple)};
  }

  Answer split(Case &facts, Expr value, Expr choice, llvm::ArrayRef<Way> ways) {
    if (splits == MaxSplits)
      return std::nullopt;
    const llvm::SaveAndRestore deeper(splits, splits + 1);
    Expr least;
    for (const Way way : ways) {
      Substitution chosen(choice, way.value);
      const Expr condition = chosen(facts.condition()) && way.condition;
      if (condition.is(0))
        continue;
      if (!spend(StepsPerCase))
        return std::nullopt;
      Case &narrower = prover.caseOf(condition);
      const Answer answer = solve(narrower, narrower.rewrite(chosen(value)));
      if (!answer)
        return std::nullopt;
      if (answer->exists())
        least = least.exists() ? lesser(facts, least, *answer) : *answer;
    }
    return least;
  }

  Expr lesser(Case &facts, Expr a, Expr b) {
    if (prover.isNotNegative(facts, b - a))
      return a;
    return prover.isNotNegative(facts, a - b) ? b : -maximum(-a, -b);
  }

  /// Prefers a choice that is about the very position that `value` depends on.
  static std::optional<Expr> choiceBearingOn(Case &facts, Expr value) {
    if (facts.choices().empty())
      return std::nullopt;
    const ExprSet own = symbolsIn(value, ~Traits{0});
    ExprSet related;
    for (const Expr symbol : own)
      for (const Expr fact : facts.about(symbol))
        related.set_union(symbolsIn(fact, ~Traits{0}));
    std::optional<Expr> best;
    unsigned bestScore = 0;
    for (const Expr choice : facts.choices()) {
      const ExprSet symbols = symbolsIn(choice, ~Traits{0});
      unsigned score = 0;
      for (const Expr symbol : symbols)
        score = std::max(score, own.contains(symbol) ? 2U + symbol.has(Changing)
                                                     : unsigned{related.contains(symbol)});
      // A test of data lets any thread through.
      const bool testsData = llvm::any_of(symbols, [&](Expr symbol) {
        return symbol.has(trait::Unreadable) && !own.contains(symbol) && !related.contains(symbol);
      });
      score = testsData ? std::min(score, 1U) : score * 2;
      if (score > bestScore) {
        bestScore = score;
        best = choice;
      }
    }
    return best;
  }

  Prover &prover;
  const Vocabulary vocabulary;
  /// The steps that this search leaves to others.
  unsigned reserve;
  unsigned splits = 0;
  llvm::SmallVector<Expr, 16> used;
  /// Holds no answer yet for a value that is being worked on, which ends circles.
  llvm::DenseMap<std::pair<const Case *, Expr>, Answer> answers;
};

Prover::Case &Prover::caseOf(Expr facts) {
  std::unique_ptr<Case> &known = cases[facts];
  if (!known)
    known = std::make_unique<Case>(facts);
  return *known;
}

Prover::Case &Prover::beginQuestion(Expr facts) {
  // Questions come in the order of the source, so old cases are rarely met again.
  if (cases.size() > MaxKeptCases)
    cases.clear();
  stepsLeft = stepsPerQuestion;
  return caseOf(facts);
}

std::optional<Expr> Prover::ask(Expr facts, Expr value, Vocabulary vocabulary) {
  Case &known = beginQuestion(facts);
  return Search(*this, vocabulary, stepsLeft).solve(known, known.rewrite(value));
}

std::optional<Expr> Prover::askAside(Case &facts, Expr value, Vocabulary vocabulary) {
  if (asides == MaxAsides)
    return std::nullopt;
  const llvm::SaveAndRestore deeper(asides, asides + 1);
  return Search(*this, vocabulary, StepsPerAside).descend(facts, value);
}

bool Prover::provesNotNegative(Expr facts, Expr value) {
  return value.range().low >= 0 || ask(facts, value, nullptr);
}

bool Prover::quicklyProvesNotNegative(Expr facts, Expr value) {
  Case &known = beginQuestion(facts);
  return known.areContradictory() || isNotNegative(known, known.rewrite(value));
}

std::optional<Expr> Prover::lowerBound(Expr facts, Expr value, Vocabulary vocabulary) {
  const std::optional<Expr> bound = ask(facts, value, vocabulary);
  // Where the facts cannot hold, anything is a bound.
  if (bound && !bound->exists())
    return 0;
  return bound && vocabulary(*bound) ? bound : std::nullopt;
}

std::optional<Expr> Prover::upperBound(Expr facts, Expr value, Vocabulary vocabulary) {
  const std::optional<Expr> bound = lowerBound(facts, -value, vocabulary);
  return bound ? std::optional(-*bound) : std::nullopt;
}

Interval Prover::rangeUnder(Expr facts, Expr value) {
  Case &known = caseOf(facts);
  return known.rangeOf(known.rewrite(value));
}

} // namespace dcu
