#pragma once

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTConsumer.h"
#include "llvm/ADT/DenseMap.h"

namespace dcu {

/// Under `SkipFunctionBodies`, keeps the bodies of the user's and of the bundled functions, but for
/// the host functions of an `isHostLibrary`. Clang itself keeps those that callers need: the
/// constexpr ones, and those that return `auto`.
class LibraryBodySkipper : public clang::ASTConsumer {
public:
  explicit LibraryBodySkipper(const clang::SourceManager &sources) : sources(sources) {}
  bool shouldSkipFunctionBody(clang::Decl *function) override;

private:
  const clang::SourceManager &sources;
  llvm::DenseMap<clang::FileID, bool> hostLibraries;
};

/// Whether functions in the file of `location` are read as declarations, although it is the user's.
bool isInHostLibrary(const clang::SourceManager &sources, clang::SourceLocation location);

} // namespace dcu
