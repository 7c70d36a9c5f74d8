#include "analysis/frontend/evaluate/source/UnseenCalls.h"

#include "analysis/frontend/evaluate/source/Types.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace dcu {
namespace {

using Functions = llvm::SmallVector<const clang::FunctionDecl *, 2>;

auto classesAmong(const clang::TemplateArgumentList &arguments) {
  llvm::SmallVector<const clang::CXXRecordDecl *, 2> classes;
  for (const clang::TemplateArgument &argument : arguments.asArray())
    if (const clang::CXXRecordDecl *record =
            argument.getKind() == clang::TemplateArgument::Type
                ? argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl()
                : nullptr;
        record && record->hasDefinition())
      classes.push_back(record);
  return classes;
}

bool makesElements(const clang::FunctionDecl &method) {
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&method);
  return constructor
             ? constructor->getNumParams() > 0 && isInteger(method.getParamDecl(0)->getType())
             : nameOf(method) == "resize" || nameOf(method).starts_with("emplace");
}

Functions runByTemplate(const clang::FunctionDecl &callee) {
  Functions functions;
  if (const auto *container =
          llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(callee.getParent());
      container && makesElements(callee))
    for (const clang::CXXRecordDecl *element : classesAmong(container->getTemplateArgs()))
      llvm::append_range(functions, element->ctors());
  if (const clang::TemplateArgumentList *arguments = callee.getTemplateSpecializationArgs())
    for (const clang::CXXRecordDecl *object : classesAmong(*arguments))
      llvm::copy_if(object->methods(), std::back_inserter(functions),
                    [](const clang::FunctionDecl *method) {
                      return method->getOverloadedOperator() == clang::OO_Call;
                    });
  return functions;
}

} // namespace

const clang::FunctionDecl *calleeOf(const clang::Stmt &node) {
  if (const auto *construction = llvm::dyn_cast<clang::CXXConstructExpr>(&node))
    return construction->getConstructor();
  const auto *call = llvm::dyn_cast<clang::CallExpr>(&node);
  return call ? call->getDirectCallee() : nullptr;
}

const clang::FunctionDecl *bodyBehind(const clang::FunctionDecl &function) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (!method || !method->isLambdaStaticInvoker())
    return &function;
  const clang::CXXMethodDecl &call = *method->getParent()->getLambdaCallOperator();
  const clang::TemplateArgumentList *arguments = method->getTemplateSpecializationArgs();
  void *unused = nullptr;
  const clang::FunctionDecl *instance =
      arguments
          ? call.getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), unused)
          : nullptr;
  return instance ? instance : &call;
}

Functions runUnseenBy(const clang::Stmt &node) {
  if (const auto *address = llvm::dyn_cast<clang::UnaryOperator>(&node);
      address && address->getType()->isMemberFunctionPointerType())
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(address->getSubExpr());
        name && name->getDecl()->getAsFunction())
      return {name->getDecl()->getAsFunction()};
  const clang::FunctionDecl *callee = calleeOf(node);
  if (!callee)
    return {};
  if (llvm::cast<clang::Expr>(node).getType()->isArrayType())
    return {callee};
  return callee->getEnclosingNamespaceContext()->isStdNamespace() ? runByTemplate(*callee)
                                                                  : Functions();
}

} // namespace dcu
