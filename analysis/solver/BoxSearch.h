#pragma once

#include "analysis/solver/Solver.h"
#include "analysis/solver/Tape.h"

namespace dcu {

/// Decides a condition by splitting the ranges of its symbols, lower halves first, and dropping
/// the boxes where it cannot hold. Sums narrow the ranges of their symbols before each split.
class BoxSearch {
public:
  explicit BoxSearch(Expr condition);

  /// Goes on from where the last call stopped.
  Solution run(unsigned maxBoxes);

private:
  bool narrow();
  bool narrowCondition(Expr part);
  bool narrowTo(Expr expr, Interval allowed);
  size_t symbolToSplit() const;
  Solution solutionInBox() const;

  Expr condition;
  Tape tape;
  /// How far one step of each symbol moves the sums that it is in.
  std::vector<double> influence;
  std::vector<std::vector<Interval>> pending;
  bool changed = false;
  bool lostBox = false;
};

} // namespace dcu
