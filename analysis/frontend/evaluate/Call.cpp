#include "analysis/frontend/evaluate/Call.h"

#include "clang/AST/ExprCXX.h"

namespace dcu {

bool Call::isVirtual() const {
  const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  const auto *call = llvm::dyn_cast_or_null<clang::CXXMemberCallExpr>(expr);
  if (!method || !method->isVirtual() || !call)
    return false;
  const auto *member = llvm::dyn_cast<clang::MemberExpr>(call->getCallee()->IgnoreParens());
  return !(member && member->hasQualifier()) &&
         method->getDevirtualizedMethod(call->getImplicitObjectArgument(), false) != method;
}

} // namespace dcu
