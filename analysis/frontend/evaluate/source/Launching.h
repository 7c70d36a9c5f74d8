#pragma once

#include "analysis/frontend/evaluate/source/SourceIndex.h"

namespace dcu {

/// Whether `node` names a kernel, or a function that launches one.
bool mayLaunch(SourceIndex &index, const clang::Stmt *node);

/// Adds the name of each kernel that is launched in `node` itself.
void addKernelsLaunchedIn(const clang::Stmt *node, llvm::DenseSet<llvm::StringRef> &names);

} // namespace dcu
