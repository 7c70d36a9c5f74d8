#pragma once

#include "analysis/obligations/witness/LaunchView.h"
#include "analysis/solver/Tape.h"

namespace dcu {

/// The threads of one block in the order in which they fill wavefronts: x first, then y, then z.
class BlockLanes {
public:
  /// A block from the middle of the grid, where no tail or border guard fires. Empty if the
  /// block's shape is not known.
  static std::optional<BlockLanes> inMiddle(const LaunchView &view, const Scenario &scenario);

  /// The first block and the last, where a tail guard fires.
  static std::vector<BlockLanes> atEnds(const LaunchView &view, const Scenario &scenario);

  /// The inputs, and this block's index.
  Assignment values() const;
  int64_t threads() const { return shape[0] * shape[1] * shape[2]; }
  int64_t longestSide() const { return *llvm::max_element(shape); }
  /// Sets the tape's thread index to that of thread number `thread`, and evaluates it.
  void evaluate(Tape &tape, int64_t thread) const;
  /// A tape of `roots` for this block, in iteration `iteration` of the kernel's loops.
  Tape tapeOf(llvm::ArrayRef<Expr> roots, int64_t iteration = 0) const;

private:
  const KernelRun *run = nullptr;
  const Scenario *scenario = nullptr;
  std::array<int64_t, 3> shape{};
  std::array<int64_t, 3> block{};
};

/// The shared memory that a block of `launch` takes, as far as that is a constant.
int64_t sharedBytesOf(const Launch &launch);

/// The parts of `guard` that can be read. More threads may pass it than pass `guard`.
Expr withoutUnreadable(Expr guard);

} // namespace dcu
