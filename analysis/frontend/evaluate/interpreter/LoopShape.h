#pragma once

#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/MapVector.h"

namespace clang {
class ASTContext;
class Expr;
class LabelDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace dcu {

/// A loop of any of the four kinds, and what its syntax says about its variables.
struct LoopShape {
  /// `variable op= amount`, done exactly once in each iteration.
  struct Update {
    clang::BinaryOperatorKind op = clang::BO_Add;
    /// Null for 1.
    const clang::Expr *amount = nullptr;
    const clang::Expr *whole = nullptr;

    bool isGeometric() const { return op != clang::BO_Add && op != clang::BO_Sub; }
  };

  llvm::SmallVector<const clang::Stmt *, 4> setUp;
  /// Declares the variable of `while (T x = ...)`.
  const clang::Stmt *conditionVariable = nullptr;
  const clang::Expr *condition = nullptr;
  /// Declares the variable of a range `for`.
  const clang::Stmt *elementVariable = nullptr;
  const clang::Stmt *body = nullptr;
  const clang::Expr *increment = nullptr;
  bool testsAfterBody = false;
  /// Set if the body runs again only by a `goto` to this.
  const clang::LabelDecl *label = nullptr;

  /// The variables that the loop assigns by name, with their update if it is a regular one.
  llvm::SmallMapVector<const clang::VarDecl *, std::optional<Update>, 4> assigned;
};

LoopShape shapeOf(const clang::Stmt &loop);
/// The loop that the `rest` of a block is, if it begins with a label that it goes back to. Empty if
/// it also has another label, or a `break` or a `continue` that leaves it.
std::optional<LoopShape> shapeOfGotoLoop(const clang::ASTContext &context,
                                         llvm::ArrayRef<clang::Stmt *> rest);

} // namespace dcu
