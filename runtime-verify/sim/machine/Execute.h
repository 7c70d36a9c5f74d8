#pragma once

#include "runtime-verify/sim/machine/Launch.h"
#include "runtime-verify/sim/machine/Observer.h"

#include "llvm/Support/Error.h"

namespace dcu::sim {

/// Fails for a shape that no device would launch. An empty grid is allowed, and runs nothing.
llvm::Error checkShape(const Launch &launch);

/// Runs the blocks of `launch`, which `program` was decoded for, on all cores. Fails at a limit,
/// a failed assertion or an unsupported instruction. An access out of bounds is only an event.
/// Returns how many blocks ran: fewer than all if `limits.timeToStartBlocks` ran out.
llvm::Expected<uint64_t> execute(const Program &program, const Launch &launch, const Limits &limits,
                                 Observer &observer);

} // namespace dcu::sim
