#include "runtime-verify/extract/Reach.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace dcu {
namespace {

using namespace clang;

class Walker {
public:
  Reach walk(llvm::ArrayRef<const FunctionDecl *> entries) {
    for (const FunctionDecl *entry : entries)
      add(entry);
    // The list grows while it is walked.
    size_t walked = 0;
    while (walked < reach.functions.size()) {
      const FunctionDecl *function = reach.functions[walked++];
      forEachPart(*function, [&](const Stmt &part) { visit(&part); });
      if (const auto *destructor = dyn_cast<CXXDestructorDecl>(function))
        addDestructorsOfParts(*destructor->getParent());
    }
    return std::move(reach);
  }

private:
  void add(const Decl *declaration) {
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(declaration)) {
      const FunctionDecl *definition = function->getDefinition();
      reach.functions.insert(definition ? definition : function);
    } else if (const auto *variable = dyn_cast_or_null<VarDecl>(declaration)) {
      if (variable->hasGlobalStorage() && reach.variables.insert(variable))
        visit(variable->getAnyInitializer());
    }
  }

  void addDestructor(QualType type) {
    const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record && record->hasDefinition())
      add(record->getDestructor());
  }

  void addDestructorsOfParts(const CXXRecordDecl &record) {
    for (const CXXBaseSpecifier &base : record.bases())
      addDestructor(base.getType());
    for (const FieldDecl *field : record.fields())
      addDestructor(field->getType());
  }

  void addConstruction(const CXXConstructExpr &construction) {
    add(construction.getConstructor());
    addDestructor(construction.getType());
    for (const CXXMethodDecl *method : construction.getConstructor()->getParent()->methods())
      if (method->isVirtual())
        add(method);
  }

  void visit(const Stmt *statement) {
    if (!statement)
      return;
    if (const auto *reference = dyn_cast<DeclRefExpr>(statement))
      add(reference->getDecl());
    else if (const auto *member = dyn_cast<MemberExpr>(statement))
      add(member->getMemberDecl());
    else if (const auto *construction = dyn_cast<CXXConstructExpr>(statement))
      addConstruction(*construction);
    else if (const auto *allocation = dyn_cast<CXXNewExpr>(statement))
      add(allocation->getOperatorNew());
    else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(statement))
      add(inherited->getConstructor());
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
      visit(argument->getExpr());
    else if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(statement))
      visit(initializer->getExpr());
    else if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
      add(lambda->isGenericLambda() ? nullptr : lambda->getCallOperator());
    else if (const auto *list = dyn_cast<InitListExpr>(statement);
             list && !list->getType().isNull())
      addDestructor(list->getType());
    for (const Stmt *child : statement->children())
      visit(child);
  }

  Reach reach;
};

} // namespace

Reach reachOf(llvm::ArrayRef<const FunctionDecl *> entries) { return Walker().walk(entries); }

bool isTextureReference(const VarDecl &variable) {
  const CXXRecordDecl *record = variable.getType()->getAsCXXRecordDecl();
  return record && record->getQualifiedNameAsString() == "texture" &&
         !isUserCode(variable.getASTContext().getSourceManager(), record->getLocation());
}

llvm::Error checkForErrors(const ParsedPass &pass, const Reach &reach) {
  const SourceManager &sources = pass.context->getSourceManager();
  for (const FunctionDecl *function : reach.functions) {
    const CharSourceRange range = sources.getExpansionRange(function->getSourceRange());
    for (const SourceLocation error : pass.errors)
      if (range.isValid() && sources.isPointWithin(error, range.getBegin(), range.getEnd()))
        return llvm::createStringError("'%s' does not compile: there is an error at line %u",
                                       function->getNameAsString().c_str(),
                                       sources.getExpansionLineNumber(error));
  }
  // A failed `static_assert` is no error of the pass, but it leaves such a constant with no value.
  for (const VarDecl *variable : reach.variables)
    if (isa<VarTemplateSpecializationDecl>(variable) && variable->getType().isConstQualified() &&
        !variable->hasAttr<CUDAConstantAttr>() && isUserCode(sources, variable->getLocation()) &&
        (!variable->getInit() || variable->getInit()->containsErrors() ||
         !variable->evaluateValue()))
      return llvm::createStringError("'" + variable->getName() + "' does not compile");
  return llvm::Error::success();
}

void forEachPart(const FunctionDecl &function, llvm::function_ref<void(const Stmt &)> visit) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      if (initializer->getInit())
        visit(*initializer->getInit());
  if (const Stmt *body = function.getBody())
    visit(*body);
}

} // namespace dcu
