#pragma once

#include "analysis/model/ExprWalk.h"

#include <vector>

namespace dcu {

/// Expressions flattened for evaluating many times, over ranges or single values of their symbols.
class Tape {
public:
  explicit Tape(llvm::ArrayRef<Expr> roots);

  llvm::ArrayRef<Expr> symbols() const { return symbolList; }
  /// The range of each of `symbols`, for the caller to narrow. Starts as the symbol's own.
  std::vector<Interval> box;

  /// Does nothing if the expressions do not use `symbol`.
  void set(Expr symbol, int64_t value);
  void set(const Assignment &values);
  void evaluate();
  /// Of root number `root`, at the last `evaluate`.
  Interval result(unsigned root = 0) const { return values[rootSteps[root]]; }
  bool holds(unsigned root = 0) const { return result(root) == Interval::point(1); }
  /// The range at the last `evaluate` of any subexpression.
  Interval resultOf(Expr expr) const { return values[stepOf.lookup(expr)]; }
  size_t size() const { return steps.size(); }

private:
  struct Step {
    const ExprNode *node;
    /// Into `operandSteps`; for a symbol, into `box`.
    unsigned first;
  };

  unsigned add(Expr expr);

  std::vector<Step> steps;
  std::vector<unsigned> operandSteps;
  std::vector<unsigned> rootSteps;
  std::vector<Interval> values;
  llvm::SmallVector<Expr, 8> symbolList;
  llvm::DenseMap<Expr, unsigned> stepOf;
};

} // namespace dcu
