#pragma once

#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

/// A size as it was given, or a product of such: nothing is added to it or taken off.
bool isPlainSize(Expr size);
/// It counts from 0, across blocks or the rounds of a loop.
bool isPlainPosition(Expr position);
/// The size that `count` is so many pieces of, rounded up; else it does not exist.
Expr roundedUpFrom(Expr count, Expr &piece);
/// Nothing is known of how the host comes by it.
bool isUnreadSide(const Quantity &side);
/// The row that `offset` is in, times an element's bytes, if rows have just `size` elements; else
/// 0.
Expr denseRowOf(Expr offset, Expr size);
/// Its rows have `size + 1` elements.
bool hasLongerRows(Expr offset, Expr size);
/// It keeps the threads of a grid inside a side of the data.
bool isOwnBound(const BoundTest &test);
bool isUnder(const Access &access, const BoundTest &test);
/// `test` as `position < end`, where `end` is all that is the same throughout the launch.
BoundTest asBound(Expr test);

/// `overrun`, as that of a test that is missing and not of one that is wrong.
std::optional<Overrun> asUnguarded(std::optional<Overrun> overrun);

/// An access to a buffer of unknown size, to be held against the kernel's own tests.
class TestedAccess {
public:
  TestedAccess(Solver &solver, const LaunchView &view, const Access &access)
      : solver(solver), view(view), launch(view.launch), run(*launch.run), access(access) {}

protected:
  /// From the argument that it goes through.
  Expr offset();
  /// The access is at `position` of its row or its column, and not at one beside it.
  bool isAt(Expr position);
  /// `side` bounds the threads along an axis that `position` has nothing of.
  bool isSideOfOtherAxis(Expr side, Expr position) const;
  /// Whether the guard of `other` keeps out all threads for which `isOutside` holds.
  bool keepsOut(const Access &other, Expr isOutside);
  /// A thread that makes the access where `isOutside` holds.
  std::optional<Overrun> overrunWhere(const BoundTest &test, Expr isOutside, Expr reach,
                                      Expr limit);
  /// One that makes it before the start of a buffer that is the caller's or is allocated in view.
  std::optional<Overrun> beforeBuffer(const BoundTest &test);

  Solver &solver;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
  const Access &access;

private:
  /// The natural ones, with values for the sizes that cannot be read: each way round, if several.
  std::vector<Scenario> scenariosFor(const BoundTest &test) const;

  Expr fromArgument;
};

} // namespace dcu
