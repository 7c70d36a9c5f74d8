#pragma once

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// A thread's position along one axis of the data, as an access's offset uses it:
/// `blockIdx.x * piece + threadIdx.x`, or whatever stands in place of the last term.
struct Coordinate {
  Expr position;
  /// Nothing constant is added to the position before it is used.
  bool isUnshifted = false;
  /// So many positions share an element.
  int64_t sharing = 1;
};

/// `offset` has the inputs put in, and is counted from where the kernel's argument points. Empty
/// unless it grows with the block index of `axis` by a multiple of `piece`.
/// The position in the piece is made of `within`.
std::optional<Coordinate> coordinateIn(Expr offset, const KernelRun &run, unsigned axis,
                                       int64_t piece, Traits within = trait::Thread);

/// For an offset that takes the global index apart, as into rows and columns. Empty unless a block
/// has `piece` threads on `axis`, and the last of them gets further than any before `extent`.
std::optional<Coordinate> globalIndexIn(Expr offset, const KernelRun &run, unsigned axis,
                                        int64_t piece, int64_t extent);

/// Whether `index` grows with `blockIdx * blockDim + threadIdx` on `axis`.
bool isGlobalIndex(const Launch &launch, Expr index, unsigned axis = 0);

/// The inputs that make tiles overlap, as `r` does in `blockIdx.x * (256 - 2 * r) + threadIdx.x`.
ExprSet halosIn(const KernelRun &run, Expr position);

/// How an offset follows a position: `position * bytes + rest`.
struct Layout {
  Expr bytes;
  Expr rest;

  /// How many positions further the terms of `rest` go that have no traits but `allowed`.
  Expr shift(Traits allowed = 0) const;
};

/// Empty unless `offset` grows with `position`, and has none of its parts in any other way.
std::optional<Layout> layoutOf(Expr offset, Expr position);

/// `offset` with some value for each stride or start that cannot be read but is the same for all
/// threads. How it follows a thread's position does not depend on those.
Expr withAnyStrides(Expr offset);

/// The byte offset of `access` from the argument that it goes through.
Expr offsetFromArgument(const Launch &launch, const Access &access);

/// Whether `part` of a guard says that a loop's round before this one went on, if there was one.
bool isOfEarlierRound(Expr part);
/// Whether `part` of a guard can keep out threads that are too far along `axes`.
bool limitsFromAbove(Expr part, Traits axes);
/// Whether any conjunct of `guard` does.
bool anyLimits(Expr guard, Traits axes);

} // namespace dcu
