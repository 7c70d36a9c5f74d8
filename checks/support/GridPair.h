#pragma once

#include "analysis/model/ExprWalk.h"
#include "analysis/model/Launch.h"

namespace dcu {

/// Two threads anywhere in a launch, each in any iteration of its loops, and what orders them. The
/// kernel's own symbols are the first; `other` gives the second.
class GridPair {
public:
  GridPair(const Launch &launch, int64_t lanes);

  Expr other(Expr expr) { return toOther(expr); }
  Expr differOn(Traits axes);
  /// They agree in all that `expr` varies with, except that the second is one further in `index`,
  /// if that is given.
  Expr agreeIn(Expr expr, Expr index = {});
  /// They agree in each term of `offset`, so no stride has a part in their meeting.
  Expr agreeInFactors(Expr offset);

  /// The start of the first loop that polls global memory, as a lock or a barrier for the grid
  /// does. What follows may be ordered by it.
  unsigned findFirstWait() const;
  bool hasBarrier(unsigned from, unsigned to) const;
  /// Code out of view may be a barrier, even for the grid.
  bool mayBeOrderedUnseen(const Access &a, const Access &b) const;
  /// They are in two wavefronts of one block, and no barrier orders the first's `write` and the
  /// second's `partner`.
  Expr unorderedInBlock(const Access &write, const Access &partner);

private:
  /// The iterations in which no barrier lies between the two accesses: with `wrapped`, on the way
  /// from one round of that loop to the next.
  Expr withNoBarrier(const Access &write, const Access &partner, const Loop *wrapped);

  const Launch &launch;
  const KernelRun &run;
  const int64_t lanes;
  Substitution toOther;
};

} // namespace dcu
