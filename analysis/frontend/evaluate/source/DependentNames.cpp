#include "analysis/frontend/evaluate/source/DependentNames.h"

#include "analysis/frontend/evaluate/source/Types.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace dcu {
namespace {

using Meanings = llvm::SmallVector<const clang::NamedDecl *, 4>;

llvm::SmallVector<const clang::CXXRecordDecl *, 4> formsOf(clang::QualType type) {
  const clang::ClassTemplateDecl *generic = type->isDependentType() ? templateOf(type) : nullptr;
  if (!generic)
    return {};
  llvm::SmallVector<clang::ClassTemplatePartialSpecializationDecl *, 4> partial;
  generic->getPartialSpecializations(partial);
  llvm::SmallVector<const clang::CXXRecordDecl *, 4> forms(partial.begin(), partial.end());
  forms.push_back(generic->getTemplatedDecl());
  llvm::copy_if(generic->specializations(), std::back_inserter(forms),
                [](const auto *form) { return form->isExplicitSpecialization(); });
  return forms;
}

Meanings membersOf(clang::QualType type, clang::DeclarationName name) {
  Meanings members;
  for (const clang::CXXRecordDecl *form : formsOf(type)) {
    if (!form->hasDefinition())
      continue;
    const clang::DeclContextLookupResult found = form->getDefinition()->lookup(name);
    if (found.empty() && form->getNumBases() > 0)
      return {};
    llvm::append_range(members, found);
  }
  return members;
}

bool isInIndex(const clang::Stmt *code, clang::QualType type, bool isIndex = false) {
  if (const auto *name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(code))
    return isIndex && name->getType().getCanonicalType().getUnqualifiedType() == type;
  if (const auto *subscript = llvm::dyn_cast_or_null<clang::ArraySubscriptExpr>(code))
    return isInIndex(subscript->getLHS(), type) ||
           isInIndex(subscript->getRHS(), type, subscript->getLHS()->getType()->isPointerType());
  const auto *binary = llvm::dyn_cast_or_null<clang::BinaryOperator>(code);
  const auto *call = llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(code);
  const bool passesOn =
      llvm::isa_and_present<clang::ParenExpr>(code) ||
      (binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp())) ||
      (call && call->getOperator() >= clang::OO_Plus && call->getOperator() <= clang::OO_Percent);
  return code && llvm::any_of(code->children(), [&](const clang::Stmt *part) {
           return isInIndex(part, type, isIndex && passesOn);
         });
}

} // namespace

const clang::ClassTemplateDecl *templateOf(clang::QualType type) {
  if (const auto *form = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
          type->getAsCXXRecordDecl()))
    return form->getSpecializedTemplate();
  const auto *written = type.getCanonicalType()->getAs<clang::TemplateSpecializationType>();
  return llvm::dyn_cast_or_null<clang::ClassTemplateDecl>(
      written ? written->getTemplateName().getAsTemplateDecl() : nullptr);
}

const clang::Expr *objectOfOpenMethod(const clang::Expr &callee) {
  const auto objectOf = [](const auto *member) {
    return member && !member->isImplicitAccess() && !member->isArrow() ? member->getBase()
                                                                       : nullptr;
  };
  const clang::Expr *bare = callee.IgnoreParens();
  const clang::Expr *object = objectOf(llvm::dyn_cast<clang::UnresolvedMemberExpr>(bare));
  return object ? object : objectOf(llvm::dyn_cast<clang::CXXDependentScopeMemberExpr>(bare));
}

clang::QualType evaluatedTypeOf(const clang::ParmVarDecl &parameter) {
  const clang::QualType type = parameter.getType();
  const auto *function = llvm::dyn_cast<clang::FunctionDecl>(parameter.getDeclContext());
  return function && type->getAs<clang::TemplateTypeParmType>() &&
                 isInIndex(function->getBody(), type.getCanonicalType().getUnqualifiedType())
             ? parameter.getASTContext().IntTy
             : type;
}

Meanings meaningsOf(const clang::Expr &name) {
  const clang::Expr *bare = name.IgnoreParenImpCasts();
  if (const auto *overloads = llvm::dyn_cast<clang::OverloadExpr>(bare))
    return {overloads->decls_begin(), overloads->decls_end()};
  if (const auto *scoped = llvm::dyn_cast<clang::DependentScopeDeclRefExpr>(bare);
      scoped && scoped->getQualifier().getKind() == clang::NestedNameSpecifier::Kind::Type)
    return membersOf({scoped->getQualifier().getAsType(), 0}, scoped->getDeclName());
  return {};
}

llvm::SmallVector<const clang::FunctionDecl *, 4> functionsNamedBy(const clang::Expr &name) {
  llvm::SmallVector<const clang::FunctionDecl *, 4> functions;
  for (const clang::NamedDecl *meaning : meaningsOf(name)) {
    const clang::FunctionDecl *function = meaning->getUnderlyingDecl()->getAsFunction();
    if (!function)
      return {};
    functions.push_back(function);
    if (const clang::FunctionTemplateDecl *generic = function->getDescribedFunctionTemplate())
      llvm::copy_if(generic->specializations(), std::back_inserter(functions),
                    [](const clang::FunctionDecl *form) {
                      return form->getTemplateSpecializationKind() ==
                             clang::TSK_ExplicitSpecialization;
                    });
  }
  return functions;
}

bool namesIntegerConstant(const clang::Expr &name) {
  const Meanings meanings = meaningsOf(name);
  return !meanings.empty() && llvm::all_of(meanings, [](const clang::NamedDecl *meaning) {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(meaning);
    return llvm::isa<clang::EnumConstantDecl>(meaning) ||
           (variable && variable->getType().isConstQualified() && isInteger(variable->getType()));
  });
}

} // namespace dcu
