#include "analysis/obligations/witness/NaturalInputs.h"

#include "analysis/solver/Tape.h"

#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

using Candidates = llvm::SmallSetVector<int64_t, 32>;

constexpr unsigned MaxTrials = 600;
constexpr int64_t LargestParameter = 512;
constexpr int64_t MaxSize = int64_t{1} << 31;

/// The usual size, and its next power of two, for problems of more and more dimensions.
constexpr std::pair<int64_t, int64_t> Scales[] = {{1000, 1024}, {100, 128}, {20, 32}, {6, 8}};

enum class Style { Round, Odd, Rising, Falling, PowerOfTwo, PastPowerOfTwo };

int64_t preferred(Style style, std::pair<int64_t, int64_t> scale, size_t rank, size_t count) {
  const auto [round, powerOfTwo] = scale;
  const int64_t stride = std::max<int64_t>(round / 10, 1);
  switch (style) {
  case Style::Round:
    return round;
  case Style::Odd:
    return round + 1;
  case Style::Rising:
    return round + stride * static_cast<int64_t>(rank % 8);
  case Style::Falling:
    return round + stride * static_cast<int64_t>((count - 1 - rank) % 8);
  case Style::PastPowerOfTwo:
    return (round >= Scales[0].first ? 4 * powerOfTwo : powerOfTwo) + 1;
  case Style::PowerOfTwo:
    break;
  }
  return powerOfTwo;
}

/// Values at which the host's checks on `input` change their answer.
void addBoundaries(Expr condition, Expr input, int64_t wanted, Candidates &candidates) {
  for (const Expr remainder :
       findIn(condition, trait::Input, [](Expr part) { return part.op() == Op::Remainder; })) {
    const int64_t modulus = remainder.operand(1).constant().value_or(0);
    if (modulus <= 0 || !mentions(remainder, input))
      continue;
    // An odd multiple passes this check and no stricter one.
    const int64_t multiple = (llvm::divideCeilSigned(wanted, modulus) | 1) * modulus;
    candidates.insert_range(std::array{multiple, multiple + 1, modulus});
  }
  for (const Expr test : findIn(condition, trait::Input, [](Expr part) {
         return part.isCondition() && part.op() < Op::And;
       })) {
    const int64_t step = coefficientOf(test.operand(0), input).constant().value_or(0);
    if (step == 0)
      continue;
    const int64_t boundary = -test.operand(0).constantPart() / step;
    if (test.op() != Op::IsNegative || boundary > 8)
      candidates.insert_range(std::array{boundary, boundary + 1, boundary - 1});
  }
}

/// The input that `check` holds above a product of others, as `capacity >= 4 * width * height`
/// does.
Expr capacityIn(Expr check) {
  if (check.op() != Op::IsNegative)
    return {};
  const llvm::SmallVector<Term, 8> terms = termsOf(check.operand(0));
  const auto isTakenOff = [](Term term) { return term.coefficient < 0; };
  if (llvm::count_if(terms, isTakenOff) != 1 || llvm::none_of(terms, [](Term term) {
        return term.coefficient > 0 && term.atom.op() == Op::Product;
      }))
    return {};
  const Term capacity = *llvm::find_if(terms, isTakenOff);
  return capacity.coefficient == -1 && capacity.atom.symbol() ? capacity.atom : Expr();
}

/// The inputs, with one that a check defines, as `stride == 4 * width` does, or takes for a
/// capacity, after its parts.
std::vector<Expr> orderOf(const InputProblem &problem) {
  std::vector<Expr> order(problem.inputs.begin(), problem.inputs.end());
  for (const Expr part : conjunctsOf(problem.condition)) {
    const Expr capacity = capacityIn(part);
    if (part.op() != Op::IsZero && !capacity.exists())
      continue;
    const auto isIn = [&](Expr input) { return mentions(part, input); };
    const auto isDefined = [&](Expr input) {
      const Expr factor = coefficientOf(part.operand(0), input);
      return capacity.exists() ? input == capacity : factor.is(1) || factor.is(-1);
    };
    const auto last = std::find_if(order.rbegin(), order.rend(), isIn);
    if (const auto defined = std::find_if(last, order.rend(), isDefined); defined != order.rend())
      std::rotate(last, defined, defined + 1);
  }
  return order;
}

class Search {
public:
  explicit Search(const InputProblem &problem)
      : problem(problem), tape(problem.condition), order(orderOf(problem)) {
    for (const Expr part : conjunctsOf(problem.condition)) {
      if (const Expr capacity = capacityIn(part); capacity.exists())
        needs[capacity].push_back(part.operand(0) + capacity + 1);
      if (part.op() != Op::IsZero)
        continue;
      const auto inputs = llvm::reverse(order);
      const auto last = llvm::find_if(inputs, [&](Expr input) { return mentions(part, input); });
      if (last != inputs.end())
        equations.try_emplace(*last, part.operand(0));
      if (const Expr product = part.operand(0) + 1; product.op() == Op::Product)
        ones.set_union(inputsIn(product));
    }
  }

  std::optional<Assignment> run(Style style, std::pair<int64_t, int64_t> scale) {
    candidates.clear();
    for (const Expr input : order) {
      const size_t rank = llvm::find(problem.inputs, input) - problem.inputs.begin();
      Candidates &list = candidates.emplace_back();
      const int64_t wanted = preferred(style, scale, rank, problem.inputs.size());
      if (ones.contains(input) || problem.unusedSides.contains(input))
        list.insert(1);
      if (problem.waveSizes.contains(input))
        list.insert(problem.wavefront);
      if (input.usualRange().high == 1 && !input.symbol()->typical)
        list.insert(style == Style::Odd || style == Style::Falling ? 0 : 1);
      // A default size is one choice among many; a small default is a parameter to leave alone.
      if (const std::optional<int64_t> typical = input.symbol()->typical;
          typical && (style == Style::Round || *typical <= LargestParameter ||
                      input.has(trait::DeviceProperty)))
        list.insert(*typical);
      if (problem.blockSides.contains(input))
        list.insert_range(
            std::array<int64_t, 4>{problem.blockSides.size() > 1 ? 16 : 256, 64, 16, 4});
      if (problem.margins.contains(input))
        list.insert(style == Style::Round ? 3 : 5);
      if (const auto mode = problem.modes.find(input);
          mode != problem.modes.end() && style != Style::PowerOfTwo && style != Style::Falling)
        list.insert(mode->second[static_cast<size_t>(style) % mode->second.size()]);
      list.insert(wanted);
      addBoundaries(problem.condition, input, wanted, list);
      list.insert(wanted * 10 + wanted % 2);
      list.insert_range(std::array<int64_t, 16>{1024, 2000, 4096, 100000, 500, 256, 100, 64, 32, 16,
                                                8, 4, 3, 2, 1, 0});
      list.remove_if(
          [range = input.usualRange()](int64_t value) { return !range.contains(value); });
    }
    trialsLeft = MaxTrials;
    values.clear();
    for (const auto [symbol, range] : llvm::zip(tape.symbols(), tape.box))
      range = symbol.usualRange();
    return choose(0) ? std::optional(values) : std::nullopt;
  }

private:
  /// The one value that a check such as `stride == 4 * width` leaves, given the earlier inputs.
  std::optional<int64_t> solvedFor(Expr input) const {
    const Expr difference = equations.lookup(input);
    if (!difference.exists())
      return std::nullopt;
    const Expr factor = coefficientOf(difference, input);
    const Expr rest = difference - factor * input;
    if (mentions(factor, input) || mentions(rest, input))
      return std::nullopt;
    const std::optional<int64_t> value = valueAt(-rest / factor, values);
    // A mark such as -1 is no usual value, but here the code asks for it.
    const Interval allowed = rest.isConstant() ? input.range() : input.usualRange();
    return value && allowed.contains(*value) ? value : std::nullopt;
  }

  /// What the earlier inputs need of a capacity.
  int64_t leastOf(Expr input) const {
    int64_t least = INT64_MIN;
    for (const Expr need : needs.lookup(input))
      least = std::max(least, valueAt(need, values).value_or(least));
    return std::min(least, input.usualRange().high);
  }

  bool choose(size_t position) {
    if (position == problem.inputs.size())
      return true;
    const Expr input = order[position];
    const auto *slot = llvm::find(tape.symbols(), input);
    const std::optional<int64_t> forced = solvedFor(input);
    const int64_t least = leastOf(input);
    bool hasTriedLeast = false;
    for (const int64_t wanted :
         forced ? llvm::ArrayRef(*forced) : candidates[position].getArrayRef()) {
      const int64_t value = std::max(wanted, least);
      if (value == least && std::exchange(hasTriedLeast, true))
        continue;
      values[input] = value;
      if (slot == tape.symbols().end())
        return choose(position + 1);
      if (trialsLeft == 0)
        return false;
      --trialsLeft;
      tape.set(input, value);
      tape.evaluate();
      if (tape.result().high != 0 && choose(position + 1))
        return true;
    }
    if (slot != tape.symbols().end())
      tape.box[slot - tape.symbols().begin()] = input.usualRange();
    return false;
  }

  const InputProblem &problem;
  Tape tape;
  const std::vector<Expr> order;
  std::vector<Candidates> candidates;
  /// Expressions that must be 0, by the last of their inputs to be chosen.
  llvm::DenseMap<Expr, Expr> equations;
  /// What each capacity must hold.
  llvm::DenseMap<Expr, llvm::SmallVector<Expr, 2>> needs;
  /// The factors of products that must be 1.
  ExprSet ones;
  Assignment values;
  unsigned trialsLeft = 0;
};

bool isSmallEnough(const InputProblem &problem, const Assignment &values) {
  return llvm::all_of(problem.sizes, [&](Expr size) {
    return !size.has(trait::Input) || valueAt(size, values).value_or(MaxSize) < MaxSize;
  });
}

} // namespace

std::vector<Assignment> naturalInputs(const InputProblem &problem, Solver &solver) {
  std::vector<Assignment> found;
  const auto keep = [&](const Assignment &values) {
    const auto isSame = [&](const Assignment &other) { return llvm::equal(values, other); };
    if (llvm::none_of(found, isSame) && solver.solve(Substitution(values)(problem.condition)))
      found.push_back(values);
  };
  Search plain(problem);
  InputProblem withSizesGiven = problem;
  withSizesGiven.condition = problem.condition && problem.areGiven;
  std::optional<Search> given;
  if (!problem.areGiven.isConstant())
    given.emplace(withSizesGiven);
  for (const Style style : {Style::Round, Style::Odd, Style::Rising, Style::Falling,
                            Style::PowerOfTwo, Style::PastPowerOfTwo}) {
    for (const auto &scale : llvm::drop_begin(Scales, problem.isMultiDimensional ? 1 : 0)) {
      std::optional<Assignment> values =
          given && style != Style::Round ? given->run(style, scale) : std::nullopt;
      values = values ? values : plain.run(style, scale);
      if (values && !isSmallEnough(problem, *values))
        continue;
      if (values)
        keep(*values);
      break;
    }
    if (problem.inputs.empty())
      return found;
    if (found.empty() && style == Style::Odd)
      break;
  }
  if (!found.empty())
    return found;
  // The host's checks are too particular for the usual values.
  Expr positive = problem.condition;
  for (const Expr input : problem.inputs)
    positive = positive && (input.usualRange().high > 1 ? input >= 2 : Expr(1));
  if (const Solution solution = solver.solve(positive)) {
    Assignment values;
    for (const Expr input : problem.inputs)
      values[input] = valueAt(input, solution.values).value_or(0);
    if (isSmallEnough(problem, values))
      keep(values);
  }
  return found;
}

Assignment withLeastValues(const InputProblem &problem, Assignment start, const ExprSet &lowered,
                           int64_t least) {
  Tape tape(problem.condition);
  tape.set(start);
  for (const Expr input : lowered) {
    Candidates small;
    small.insert_range(std::array<int64_t, 9>{1, 2, 3, 4, 8, 16, 32, 64, 128});
    addBoundaries(problem.condition, input, 1, small);
    llvm::SmallVector<int64_t, 32> sorted = small.takeVector();
    llvm::sort(sorted);
    for (const int64_t value : sorted) {
      if (value < least || value >= start[input] || !input.usualRange().contains(value))
        continue;
      tape.set(input, value);
      tape.evaluate();
      if (tape.result().high != 0)
        start[input] = value;
    }
    tape.set(input, start[input]);
  }
  return start;
}

} // namespace dcu
