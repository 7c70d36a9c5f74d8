#include "analysis/frontend/evaluate/source/UntypedElement.h"

#include "analysis/frontend/evaluate/source/Types.h"

#include "clang/AST/ExprCXX.h"

namespace dcu {
namespace {

using llvm::dyn_cast;

/// One suffix of an expression: a member's name, or what is in a pair of brackets.
struct Suffix {
  const clang::Expr *base = nullptr;
  llvm::StringRef text;
  llvm::SmallVector<const clang::Expr *, 4> operands;
};

/// What did not compile keeps its operands, but only its text says what was done with them.
std::optional<Suffix> suffixOf(SourceIndex &index, const clang::Expr &expr) {
  if (!llvm::isa<clang::RecoveryExpr, clang::ArraySubscriptExpr, clang::CallExpr,
                 clang::CXXDependentScopeMemberExpr>(expr) ||
      llvm::isa<clang::CXXOperatorCallExpr>(expr) || expr.children().empty())
    return std::nullopt;
  Suffix suffix;
  for (const clang::Stmt *child : expr.children())
    suffix.operands.push_back(llvm::dyn_cast_or_null<clang::Expr>(child));
  if (llvm::is_contained(suffix.operands, nullptr))
    return std::nullopt;
  suffix.base = suffix.operands.front();
  suffix.operands.erase(suffix.operands.begin());
  suffix.text = index.textOf(expr.getSourceRange());
  if (!suffix.text.consume_front(index.textOf(suffix.base->getSourceRange())))
    return std::nullopt;
  suffix.text = suffix.text.ltrim();
  return suffix;
}

/// See `recoverFromUnknownNames`.
bool isMissingClass(clang::QualType type) {
  return isUndeclared(type) || className(type).starts_with("__dcuUnknownClass");
}

} // namespace

std::optional<UntypedElement> untypedElementOf(SourceIndex &index, const clang::Expr &expr) {
  constexpr size_t MostCoordinates = 5;
  UntypedElement element;
  const clang::Expr *part = &expr;
  const clang::Expr *container = nullptr;
  bool isCalled = false;
  bool isSubscripted = false;
  while (const std::optional<Suffix> suffix = suffixOf(index, *part)) {
    if (suffix->text.starts_with("[") || suffix->text.starts_with("(")) {
      element.coordinates.insert(element.coordinates.begin(), suffix->operands.begin(),
                                 suffix->operands.end());
      isCalled = suffix->text.starts_with("(");
      isSubscripted |= !isCalled;
      container = suffix->base;
    } else if (!suffix->text.starts_with(".") || !container ||
               (isCalled && !isSubscripted && suffix->text.split('<').first != ".at")) {
      return std::nullopt;
    } else if (std::exchange(isCalled, false)) {
      container = suffix->base;
    }
    part = suffix->base->IgnoreParenImpCasts();
  }
  const auto *name = dyn_cast<clang::DeclRefExpr>(part);
  const auto mayBeIndex = [](const clang::Expr *one) {
    return isInteger(one->getType()) || one->containsErrors();
  };
  if (!name || !llvm::isa<clang::ParmVarDecl>(name->getDecl()) ||
      !isMissingClass(name->getType()) || element.coordinates.empty() ||
      element.coordinates.size() > MostCoordinates ||
      !llvm::all_of(element.coordinates, mayBeIndex))
    return std::nullopt;
  element.container = index.textOf(container->getSourceRange());
  return element;
}

} // namespace dcu
