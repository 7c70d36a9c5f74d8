#pragma once

#include "analysis/frontend/parse/Parse.h"
#include "analysis/model/KernelVerdict.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

/// An entry for each kernel in the source: the `definitions` in the tree, those that did not
/// compile, and those that the preprocessor removed.
std::vector<KernelVerdict> listKernels(const ParsedFile &parsed,
                                       llvm::ArrayRef<const clang::FunctionDecl *> definitions);

} // namespace dcu
