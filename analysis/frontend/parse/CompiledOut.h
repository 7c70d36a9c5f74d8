#pragma once

// Kernels that are in no syntax tree, because the preprocessor removed them or they did not
// compile. Only their text is left to read.

#include "analysis/frontend/parse/Parse.h"
#include "analysis/model/KernelVerdict.h"

namespace dcu {

/// The kernel definitions that `#if` removed from `pass`, each with its name and place.
std::vector<KernelVerdict> compiledOutKernels(const ParsedPass &pass);

/// The kernel whose `__global__` is at `start`. Where a macro hides its name, it has none.
KernelVerdict kernelAt(const ParsedPass &pass, const Place &start);

/// Whether `#if` removed code from `range`; with a `name`, code that has it.
bool hasCompiledOutCode(const ParsedPass &pass, clang::SourceRange range,
                        llvm::StringRef name = {});

} // namespace dcu
