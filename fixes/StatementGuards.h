#pragma once

#include "analysis/model/Finding.h"
#include "fixes/ThreadWork.h"

namespace dcu {

/// Puts under `condition` those of `statements` that work on the thread's own element, and lets
/// spare threads run the others. Empty if one of the accesses at `needed` cannot be guarded so.
std::optional<Fix> guardStatements(const Syntax &syntax, ThreadWork &work,
                                   const clang::FunctionDecl &kernel,
                                   llvm::ArrayRef<ThreadIndex> indices,
                                   llvm::ArrayRef<const clang::Stmt *> statements,
                                   const std::string &condition, const std::set<Place> &needed);

} // namespace dcu
