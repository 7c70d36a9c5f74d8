#pragma once

#include "clang/AST/DeclCXX.h"

namespace dcu {

/// The functions that `node` makes run where no evaluation follows: a method whose address it
/// takes, the constructor of an array's or a container's elements, and the call operator of an
/// object that it gives to a template of a library's.
llvm::SmallVector<const clang::FunctionDecl *, 2> runUnseenBy(const clang::Stmt &node);

/// The function or the constructor that `node` calls; null if it is no such call.
const clang::FunctionDecl *calleeOf(const clang::Stmt &node);

/// The function whose body runs when `function` is called. A pointer to a lambda leads to one that
/// Clang leaves empty.
const clang::FunctionDecl *bodyBehind(const clang::FunctionDecl &function);

} // namespace dcu
