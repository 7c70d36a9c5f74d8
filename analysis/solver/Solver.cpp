#include "analysis/solver/Solver.h"

#include "analysis/solver/BoxSearch.h"
#include "analysis/solver/Linear.h"
#include "analysis/solver/Tape.h"
#include "analysis/solver/Z3Solver.h"

namespace dcu {
namespace {

constexpr unsigned QuickSearchBoxes = 24;
constexpr unsigned FullSearchBoxes = 3000;
/// Once the calls of Z3 are spent, the questions have shown themselves to be hard.
constexpr unsigned LateSearchBoxes = 150;
/// For one access or one check: a file whose questions are all hard must not hold up a commit.
constexpr unsigned MaxZ3Queries = 4;

using Verdict = Solution::Verdict;

} // namespace

Solver::Solver() = default;
Solver::~Solver() = default;

Solution Solver::solve(Expr condition) {
  if (condition.isConstant())
    return {condition.is(0) ? Verdict::Impossible : Verdict::Possible};
  if (const auto known = answers.find(condition); known != answers.end())
    return known->second;
  Solution solution = decide(condition);
  undecidedCount += solution.verdict == Verdict::Undecided;
  return answers[condition] = std::move(solution);
}

void Solver::renewBudget() {
  z3Queries = 0;
  for (const Expr condition : std::exchange(postponed, {}))
    answers.erase(condition);
}

Solution Solver::decide(Expr condition) {
  BoxSearch search(condition);
  if (Solution quick = search.run(QuickSearchBoxes); quick.verdict != Verdict::Undecided)
    return quick;
  if (isLinearlyImpossible(condition))
    return {Verdict::Impossible};
  const bool isLate = z3Queries == MaxZ3Queries;
  if (Solution full = search.run(isLate ? LateSearchBoxes : FullSearchBoxes);
      full.verdict != Verdict::Undecided)
    return full;
  if (isLate) {
    postponed.push_back(condition);
    return {};
  }
  ++z3Queries;
  if (!z3)
    z3 = std::make_unique<Z3Solver>();
  Solution solution = z3->solve(condition);
  // Z3 sees bit operations only as bounded values, so its model may not be real.
  return solution && valueAt(condition, solution.values) != 1 ? Solution{} : solution;
}

Solution Solver::minimize(Expr condition, Expr objective, Solution start) {
  int64_t least = std::max(objective.usualRange().low, -Interval::Infinity / 2);
  std::optional<int64_t> best = valueAt(objective, start.values);
  // The first solution is often the least, which one question shows.
  for (bool first = true; best && least < *best; first = false) {
    const int64_t limit = first ? *best - 1 : least + (*best - 1 - least) / 2;
    Solution better = solve(condition && objective <= limit);
    if (better.verdict == Verdict::Undecided)
      break;
    if (better) {
      start = std::move(better);
      best = valueAt(objective, start.values);
    } else {
      least = limit + 1;
    }
  }
  return start;
}

std::optional<int64_t> valueAt(Expr expr, const Assignment &values) {
  Tape tape(expr);
  for (Interval &range : tape.box)
    range = Interval::point(std::clamp<int64_t>(0, range.low, range.high));
  tape.set(values);
  tape.evaluate();
  return tape.result().isPoint() ? std::optional(tape.result().low) : std::nullopt;
}

} // namespace dcu
