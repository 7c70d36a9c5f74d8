#include "checks/support/LaneGroups.h"

namespace dcu {
namespace {

bool splitsBy(Expr root, int64_t size) {
  return root.exists() && anyIn(root, trait::Thread, [&](Expr part) {
           return (part.op() == Op::Divide || part.op() == Op::Remainder) &&
                  part.operand(1).is(size);
         });
}

} // namespace

bool groupsThreadsBy(const Launch &launch, int64_t size) {
  const KernelRun &run = *launch.run;
  return (launch.block[0].value.is(size) && !launch.threadsPerBlock().is(size)) ||
         llvm::any_of(run.waveOperations,
                      [&](const WaveOperation &op) { return splitsBy(op.lane, size); }) ||
         llvm::any_of(run.accesses, [&](const Access &access) {
           return splitsBy(access.offset, size) || splitsBy(access.guard, size);
         });
}

bool spansWavefront(const WaveOperation &operation) {
  return !operation.width.exists() || operation.width.is(Wavefront);
}

bool isWrittenByUser(const WaveOperation &operation) {
  const llvm::StringRef callee =
      operation.site->callee ? *operation.site->callee : llvm::StringRef();
  // The shuffles of half precision, and PyTorch's wrappers.
  return !operation.isInLibrary || callee.starts_with("__shfl") || callee.starts_with("WARP_");
}

bool isLastStepOfWarp(const KernelRun &run, const WaveOperation &shuffle) {
  const auto hasDistance = [&](auto matches) {
    return llvm::any_of(run.waveOperations, [&](const WaveOperation &other) {
      return other.kind == shuffle.kind && other.lane.exists() && matches(other.lane);
    });
  };
  return shuffle.isShuffle() && shuffle.kind != WaveOperation::Kind::Shuffle &&
         shuffle.lane.exists() && shuffle.lane.is(Warp / 2) && spansWavefront(shuffle) &&
         !hasDistance([](Expr lane) { return lane.usualRange().high >= Warp; }) &&
         hasDistance([](Expr lane) { return lane.is(1); });
}

bool countsWarpsOnHost(const Launch &launch, const Shortfall &shortfall) {
  const auto hasWarp = [](const Quantity &side) {
    return anyStep(side.derivation, [](const Derivation &step) { return step.value.is(Warp); });
  };
  const Expr position = shortfall.test->position;
  const int64_t perBlock =
      coefficientOf(position, launch.run->blockIndex[0]).constant().value_or(0);
  const bool isOfWaves =
      splitsBy(position, Wavefront) || launch.threadsPerBlock().is(perBlock * Wavefront);
  return !launch.run->warpSizeReads.empty() && isOfWaves && hasWarp(launch.grid[0]);
}

const Access *readOfWarpArray(const Launch &launch) {
  const KernelRun &run = *launch.run;
  const int64_t warps = launch.threadsPerBlock().constant().value_or(0) / Warp;
  for (const Access &read : run.accesses) {
    const auto fillsByWave = [&](const Access &write) {
      return write.buffer != read.buffer || !write.isWrite ||
             write.offset == run.threadIndex[0] / Wavefront * write.bytes;
    };
    const bool readsLast =
        read.offset.is((warps - 1) * read.bytes) ||
        (read.offset.has(trait::Thread) &&
         llvm::is_contained(conjunctsOf(read.guard), read.offset / read.bytes < warps));
    if (warps > 1 && !run.warpSizeReads.empty() && read.buffer->isShared() && !read.isWrite &&
        readsLast && llvm::all_of(run.accesses, fillsByWave))
      return &read;
  }
  return nullptr;
}

} // namespace dcu
