#pragma once

#include "analysis/model/Target.h"

#include "llvm/ADT/ArrayRef.h"

namespace dcu {

/// The byte of shared memory at which each lane of a wave starts; empty for an idle lane.
using LaneOffsets = llvm::ArrayRef<std::optional<int64_t>>;

/// The most different words that one bank is asked for in one phase of an access of `bytes`.
unsigned conflictDegree(const Target &target, LaneOffsets offsets, int64_t bytes, bool isWrite);

} // namespace dcu
