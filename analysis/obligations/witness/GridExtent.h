// With no allocation to go by, the size that a grid was rounded from bounds its threads.
#pragma once

#include "analysis/model/Experiment.h"
#include "analysis/obligations/witness/Overrun.h"

namespace dcu {

struct Extent {
  Expr symbolic;
  int64_t length;
  int64_t piece;
};

/// What the grid covers on `axis`, if its last block is the one in which that ends.
std::optional<Extent> extentOf(const LaunchView &view, const Scenario &scenario, unsigned axis);

/// A thread past an extent that still makes `access`.
std::optional<Overrun> overrunPastExtent(Solver &solver, const LaunchView &view,
                                         const Access &access);

/// If no allocation of the experiment's subject is in view, sizes it by what the threads inside
/// the grid's extents use. `missingBlocks` are those that a flattened grid lacks, by axis.
void inferSubjectSize(Solver &solver, const LaunchView &view, const Assignment &values,
                      const Buffer &subject, Experiment &experiment,
                      const std::array<int64_t, 3> &missingBlocks = {});

/// Gives the experiment an obstacle if where `access` goes depends on a stride that has no value.
void noteUnreadStride(const KernelRun &run, const Access &access, Experiment &experiment);

/// Whether a side of the grid rounds `extent` up to whole pieces of `piece`.
bool isGridRoundedUp(const Launch &launch, Expr extent, Expr piece);

} // namespace dcu
