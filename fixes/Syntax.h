#pragma once

#include "analysis/frontend/parse/Words.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/TinyPtrVector.h"

namespace dcu {

/// The user's part of a syntax tree, indexed for the way back from a `Place`. A template is there
/// as its pattern and as each instantiation, so one place may have many nodes, and one node many
/// parents.
class Syntax {
public:
  explicit Syntax(const ParsedPass &pass);

  Place placeOf(clang::SourceRange range) const { return dcu::placeOf(context, range); }
  std::vector<const clang::Expr *> expressionsAt(const Place &place) const;
  llvm::ArrayRef<const clang::NamedDecl *> declarations() const { return declared; }
  std::vector<const clang::NamedDecl *> declarationsNamed(llvm::StringRef name) const;

  llvm::ArrayRef<const clang::Stmt *> parentsOf(const clang::Stmt &node) const;
  /// The function whose body, or the variable or field whose initializer, `node` is.
  llvm::ArrayRef<const clang::ValueDecl *> ownersOf(const clang::Stmt &node) const;
  /// The innermost function or lambda around `node`, if any.
  const clang::FunctionDecl *functionAround(const clang::Stmt &node) const;
  /// The expressions that name `declaration`, or a template that it comes from.
  std::vector<const clang::Expr *> usesOf(const clang::ValueDecl &declaration) const;
  /// Whether `variable` is only read after its initialization.
  bool isOnlyRead(const clang::VarDecl &variable) const;

  bool isUser(const clang::Decl &declaration) const;
  bool isInMainFile(const clang::Decl &declaration) const;
  bool hasErrorIn(clang::SourceRange range) const;
  /// Empty if a macro makes part of it.
  llvm::StringRef textOf(clang::SourceRange range) const;

  const ParsedPass &pass;
  clang::ASTContext &context;
  const clang::SourceManager &sources;
  const Words words;

private:
  class Indexer;

  std::vector<const clang::Expr *> expressions;
  std::vector<const clang::NamedDecl *> declared;
  llvm::DenseMap<const clang::Stmt *, llvm::TinyPtrVector<const clang::Stmt *>> parents;
  llvm::DenseMap<const clang::Stmt *, llvm::TinyPtrVector<const clang::ValueDecl *>> owners;
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::Expr *>> uses;
};

/// Empty for an operator, a constructor and the like.
llvm::StringRef plainNameOf(const clang::NamedDecl &declaration);

/// The name that `call` is written with, even if a template leaves the function open.
llvm::StringRef calleeNameOf(const clang::CallExpr &call);

/// Calls `visit` on `root` and all below it.
void forEachNode(const clang::Stmt *root, llvm::function_ref<void(const clang::Stmt &)> visit);

/// The statements that `node` controls, as opposed to its conditions and steps.
llvm::SmallVector<const clang::Stmt *, 2> bodiesOf(const clang::Stmt &node);

bool encloses(const Place &outer, const Place &inner);

/// As in `k.h:7`.
std::string shortText(const Place &place);

} // namespace dcu
