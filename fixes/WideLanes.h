#pragma once

#include "fixes/WaveCalls.h"

namespace dcu {

/// For a kernel that counts lanes by `warpSize`: the edits that keep its ballots and lane bits in
/// 64 bits, and run its reductions over the whole wave. Empty if a use of one is not understood.
std::optional<std::vector<Edit>> widenLanes(WaveCalls &source, const KernelRun &run,
                                            llvm::ArrayRef<WaveCall> calls);

} // namespace dcu
