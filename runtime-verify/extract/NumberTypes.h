#pragma once

#include "runtime-verify/experiment/Numbers.h"

#include "clang/AST/Type.h"

namespace dcu {

/// The format of a floating type, or of a class that wraps the bits of a 16-bit one; else null.
const llvm::fltSemantics *formatOf(clang::QualType type, const clang::ASTContext &ast);

NumberType numbersIn(clang::QualType type, const clang::ASTContext &ast);

} // namespace dcu
