#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/Support/Error.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

/// Fills in the arguments and the buffers of `prepared` from its experiment. What the experiment
/// leaves open gets a benign value: small and positive, so that it can serve as an index, a
/// divisor or a loop's bound. The values are the same in every run.
llvm::Error layOutArguments(const clang::FunctionDecl &kernel, PreparedExperiment &prepared);

} // namespace dcu
