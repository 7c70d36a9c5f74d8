#pragma once

#include "runtime-verify/sim/machine/Launch.h"
#include "runtime-verify/sim/machine/Program.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
} // namespace llvm

namespace dcu::sim {

/// Translates a kernel that went through `flatten` for the executor, with the launch's arguments
/// as constants. An unsupported instruction is an error only if a thread reaches it.
llvm::Expected<Program> decode(llvm::Function &kernel, const Launch &launch, const Limits &limits);

} // namespace dcu::sim
