#pragma once

// Holds a kernel's run against its source, so that no access goes without a verdict. One that the
// run lacks is harmless only if it is in a branch or a loop that evaluation found no way into.

#include "analysis/frontend/evaluate/source/SourceIndex.h"
#include "analysis/model/KernelRun.h"

#include "llvm/ADT/MapVector.h"

namespace dcu {

/// Where an evaluation has been.
struct Trail {
  /// The statements and expressions that some path reached.
  const llvm::DenseSet<const clang::Stmt *> &reached;
  /// Of the accesses that were recorded, or were in bounds by their form.
  llvm::DenseSet<const Place *> accesses;
  /// The functions that were followed, which a call through a pointer does not name.
  llvm::SetVector<const clang::FunctionDecl *> entered;
  /// The user's functions that may have been called without being followed, and why.
  llvm::MapVector<const clang::FunctionDecl *, const Origin *> skipped;
};

/// Adds to `run` the accesses of the entered functions, and of all that they call, that `trail`
/// does not have.
void takeCensus(SourceIndex &index, const Trail &trail, KernelRun &run);

/// The accesses of `functions`, and of all that they call, which `origin` kept from being followed.
std::vector<const Place *> accessesOf(SourceIndex &index,
                                      llvm::ArrayRef<const clang::FunctionDecl *> functions,
                                      const Origin *origin);

/// Whether the object that `expr` names is reached through a pointer or an array.
bool isThroughPointerOrArray(SourceIndex &index, const clang::Expr &expr);

} // namespace dcu
