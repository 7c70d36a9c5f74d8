#pragma once

#include "analysis/model/ExprWalk.h"

#include <vector>

namespace dcu {

/// A condition taken apart for the prover: equations are solved and put in, inequalities are
/// listed by their variables, and the ranges that they imply are worked out.
class Facts {
public:
  explicit Facts(Expr condition);

  /// No values meet the condition. It may be so without this showing.
  bool areContradictory() const { return contradictory; }
  /// The condition, with the solved equations put in.
  Expr condition() const { return whole; }
  /// Puts the solved equations into `expr`. All other methods expect that to have been done.
  Expr rewrite(Expr expr);

  Interval rangeOf(Expr expr);
  /// Polynomials in `variable` that are not negative.
  llvm::ArrayRef<Expr> about(Expr variable) const;
  /// The quotients, remainders, minima and maxima in the facts that are taken of `variable`.
  llvm::ArrayRef<Expr> operationsOn(Expr variable) const;
  /// The parts of the condition that hold in one of several ways, and the selections in the others.
  llvm::ArrayRef<Expr> choices() const { return open.getArrayRef(); }

private:
  bool solveEquation();
  void add(Expr part);
  void addInequality(Expr notNegative);
  void noteOperations(Expr sum);
  void narrow(Expr notNegative);
  void narrowTo(Expr atom, Interval range);
  void settleChoices();

  Expr whole;
  bool contradictory = false;
  bool hasNarrowed = false;
  std::vector<Substitution> solutions;
  ExprSet inequalities;
  ExprSet open;
  llvm::DenseSet<Expr> noted;
  llvm::DenseMap<Expr, llvm::SmallVector<Expr, 2>> inequalitiesOf;
  llvm::DenseMap<Expr, llvm::SmallVector<Expr, 2>> operationsOf;
  llvm::DenseMap<Expr, Interval> narrowed;
  llvm::DenseMap<Expr, Interval> ranges;
};

} // namespace dcu
