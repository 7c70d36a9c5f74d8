#pragma once

#include "llvm/ADT/SmallVector.h"

namespace clang {
class ClassTemplateDecl;
class Expr;
class FunctionDecl;
class NamedDecl;
class ParmVarDecl;
class QualType;
} // namespace clang

namespace dcu {

/// The class template that `type` is a form of, also one that is not instantiated; else null.
const clang::ClassTemplateDecl *templateOf(clang::QualType type);

/// The object whose method `callee` names, where a template leaves open which that is; else null.
const clang::Expr *objectOfOpenMethod(const clang::Expr &callee);

/// All that `name` may mean in a template that is not instantiated: the overloads of a function, or
/// the static members of that name in every form of a class template. Empty if there is no telling.
llvm::SmallVector<const clang::NamedDecl *, 4> meaningsOf(const clang::Expr &name);

/// The functions among them, with the explicit specializations of those that are templates. Empty
/// if it may mean something else too.
llvm::SmallVector<const clang::FunctionDecl *, 4> functionsNamedBy(const clang::Expr &name);

/// Whether it is a constant integer in whatever it may mean.
bool namesIntegerConstant(const clang::Expr &name);

/// The type of `parameter`, or `int` if that is a template's and the function has a variable of it
/// in the arithmetic of a subscript.
clang::QualType evaluatedTypeOf(const clang::ParmVarDecl &parameter);

} // namespace dcu
