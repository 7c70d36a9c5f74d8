#pragma once

#include "runtime-verify/sim/machine/LaneOps.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace dcu::sim {

/// The maths library's function of that name (`sin`, not `sinf`), from doubles to a double.
std::optional<LaneOp> findMathsFunction(llvm::StringRef name, unsigned arity);

} // namespace dcu::sim
