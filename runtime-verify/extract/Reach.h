#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Error.h"

namespace clang {
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace dcu {

struct ParsedPass;

/// What a kernel can use, with templates instantiated.
struct Reach {
  /// Definitions where there are any, in user code or not. The kernel is the first.
  llvm::SetVector<const clang::FunctionDecl *> functions;
  /// Variables that are not on a thread's stack.
  llvm::SetVector<const clang::VarDecl *> variables;
};

/// Of a kernel, or of the functions that a kernel in another file calls.
Reach reachOf(llvm::ArrayRef<const clang::FunctionDecl *> entries);

/// Clang drops what it cannot compile, so such a kernel is not the one that the user runs.
llvm::Error checkForErrors(const ParsedPass &pass, const Reach &reach);

/// Calls `visit` on a function's body and on a constructor's initialisers.
void forEachPart(const clang::FunctionDecl &function,
                 llvm::function_ref<void(const clang::Stmt &)> visit);

/// A global of the host's that kernels may name.
bool isTextureReference(const clang::VarDecl &variable);

} // namespace dcu
