#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace dcu {

/// What a kernel can use, with templates instantiated.
struct Reach {
  /// Definitions where there are any, in user code or not. The kernel is the first.
  llvm::SetVector<const clang::FunctionDecl *> functions;
  /// Variables that are not on a thread's stack.
  llvm::SetVector<const clang::VarDecl *> variables;
};

Reach reachOf(const clang::FunctionDecl &kernel);

/// Calls `visit` on a function's body and on a constructor's initialisers.
void forEachPart(const clang::FunctionDecl &function,
                 llvm::function_ref<void(const clang::Stmt &)> visit);

} // namespace dcu
