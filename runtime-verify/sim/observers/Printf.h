#pragma once

#include "runtime-verify/sim/machine/Program.h"

#include "llvm/ADT/ArrayRef.h"

namespace dcu::sim {

/// What `printf` prints for these registers' values, of which the first points to the format.
std::string formatPrintf(const Program &program, llvm::ArrayRef<uint64_t> arguments);

} // namespace dcu::sim
