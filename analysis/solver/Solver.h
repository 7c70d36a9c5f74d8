#pragma once

#include "analysis/model/ExprWalk.h"

#include <memory>

namespace dcu {

class Z3Solver;

struct Solution {
  enum class Verdict { Possible, Impossible, Undecided };

  Verdict verdict = Verdict::Undecided;
  /// A value for every symbol, when `Possible`. They have been checked by evaluation.
  Assignment values;

  explicit operator bool() const { return verdict == Verdict::Possible; }
  bool isImpossible() const { return verdict == Verdict::Impossible; }
};

/// Can a condition hold, and for which small values? Tries linear reasoning, then a search over
/// intervals, and Z3 last. Every limit counts steps, not time, so answers are repeatable.
class Solver {
public:
  Solver();
  ~Solver();

  Solution solve(Expr condition);
  /// The least value of `objective` where `condition` holds, starting from a solution of it.
  Solution minimize(Expr condition, Expr objective, Solution start);

  /// Starts the next obligation or check, which has as many calls of Z3 as any other.
  void renewBudget();

  /// Questions that ran out of steps.
  unsigned undecided() const { return undecidedCount; }

private:
  Solution decide(Expr condition);

  llvm::DenseMap<Expr, Solution> answers;
  std::unique_ptr<Z3Solver> z3;
  unsigned z3Queries = 0;
  /// Left open only because the calls of Z3 were spent.
  std::vector<Expr> postponed;
  unsigned undecidedCount = 0;
};

/// `expr` at `values`. Symbols that have none take the value of their range that is nearest to 0.
std::optional<int64_t> valueAt(Expr expr, const Assignment &values);

} // namespace dcu
