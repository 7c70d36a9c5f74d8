#pragma once

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclBase.h"

namespace dcu {

/// Under `SkipFunctionBodies`, keeps the bodies of the user's and of the bundled functions. Clang
/// itself keeps those that callers need: the constexpr ones, and those that return `auto`.
class LibraryBodySkipper : public clang::ASTConsumer {
public:
  explicit LibraryBodySkipper(const clang::SourceManager &sources) : sources(sources) {}
  bool shouldSkipFunctionBody(clang::Decl *function) override {
    return !isUserCode(sources, function->getLocation()) &&
           !isBundledCode(sources, function->getLocation());
  }

private:
  const clang::SourceManager &sources;
};

} // namespace dcu
