#pragma once

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// An access that some thread makes outside its buffer.
struct Overrun {
  enum class Basis {
    Allocation, ///< The buffer's size is in view.
    GridExtent, ///< The thread is past the extent that the grid, or else `bound`, is made for.
    NoLaunch,   ///< The index is unguarded or past `bound`, and no launch shows that it fits.
  };
  /// Which of the `ReadableCases` of the source's access `access` is.
  enum class Case { Whole, FirstRound, FreeData };

  const Access *access = nullptr;
  Basis basis = Basis::Allocation;
  /// Holds for the threads that overrun, with the inputs put in.
  Expr threads;
  /// Inputs and one such thread.
  Assignment values;
  /// What goes out of range, with the inputs put in: the byte offset, or else the position.
  Expr reach;
  /// The buffer's bytes, or else the extent.
  int64_t limit = 0;
  bool isBeforeStart = false;
  /// A guard on this index exists and is not enough.
  bool isGuarded = false;
  /// The witness needs inputs that the program's user may know not to give.
  bool mayBreakContract = false;
  std::optional<unsigned> axis;
  /// The kernel's own test that gives the extent, where no grid does.
  const BoundTest *bound = nullptr;
  Case shownFor = Case::Whole;
};

std::optional<Overrun> findOverrun(Solver &solver, const LaunchView &view, const Access &access);

} // namespace dcu
