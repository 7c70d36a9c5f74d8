#include "fixes/Syntax.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

namespace dcu {

using llvm::dyn_cast;

class Syntax::Indexer : public clang::DynamicRecursiveASTVisitor {
public:
  explicit Indexer(Syntax &syntax) : syntax(syntax) { ShouldVisitTemplateInstantiations = true; }

  bool VisitNamedDecl(clang::NamedDecl *declaration) override {
    syntax.declared.push_back(declaration);
    if (const auto *function = dyn_cast<clang::FunctionDecl>(declaration);
        function && function->doesThisDeclarationHaveABody())
      own(function->getBody(), *function);
    if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
      own(variable->getInit(), *variable);
    if (const auto *field = dyn_cast<clang::FieldDecl>(declaration))
      own(field->getInClassInitializer(), *field);
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(declaration))
      for (const clang::CXXCtorInitializer *initializer : constructor->inits())
        if (initializer->getMember())
          own(initializer->getInit(), *initializer->getMember());
    return true;
  }

private:
  bool isSeen(const clang::Stmt *node) const {
    return syntax.parents.contains(node) || syntax.owners.contains(node);
  }

  void own(const clang::Stmt *root, const clang::ValueDecl &owner) {
    if (!root)
      return;
    const bool isNew = !isSeen(root);
    syntax.owners[root].push_back(&owner);
    if (!isNew)
      return;
    for (std::vector pending{root}; !pending.empty();) {
      const clang::Stmt *node = pending.back();
      pending.pop_back();
      if (const auto *expression = dyn_cast<clang::Expr>(node))
        note(*expression);
      for (const clang::Stmt *child : node->children())
        if (child) {
          if (!isSeen(child))
            pending.push_back(child);
          syntax.parents[child].push_back(node);
        }
    }
  }

  void note(const clang::Expr &expression) {
    syntax.expressions.push_back(&expression);
    const auto use = [&](const clang::Decl *used) {
      syntax.uses[used->getCanonicalDecl()].push_back(&expression);
    };
    if (const auto *reference = dyn_cast<clang::DeclRefExpr>(&expression))
      use(reference->getDecl());
    if (const auto *member = dyn_cast<clang::MemberExpr>(&expression))
      use(member->getMemberDecl());
    if (const auto *overloads = dyn_cast<clang::OverloadExpr>(&expression))
      for (const clang::NamedDecl *candidate : overloads->decls())
        use(candidate->getUnderlyingDecl());
  }

  Syntax &syntax;
};

Syntax::Syntax(const ParsedPass &pass)
    : pass(pass), context(*pass.context), sources(context.getSourceManager()), words(pass) {
  Indexer indexer(*this);
  for (clang::Decl *declaration : pass.declarations)
    indexer.TraverseDecl(declaration);
}

std::vector<const clang::Expr *> Syntax::expressionsAt(const Place &place) const {
  std::vector<const clang::Expr *> found;
  for (const clang::Expr *expression : expressions) {
    const clang::SourceLocation begin = expression->getBeginLoc();
    if (begin.isValid() &&
        (begin.isMacroID() || sources.getSpellingLineNumber(begin) == place.line) &&
        placeOf(expression->getSourceRange()) == place)
      found.push_back(expression);
  }
  return found;
}

std::vector<const clang::NamedDecl *> Syntax::declarationsNamed(llvm::StringRef name) const {
  std::vector<const clang::NamedDecl *> found;
  llvm::copy_if(declared, std::back_inserter(found),
                [&](const clang::NamedDecl *one) { return plainNameOf(*one) == name; });
  return found;
}

llvm::ArrayRef<const clang::Stmt *> Syntax::parentsOf(const clang::Stmt &node) const {
  const auto found = parents.find(&node);
  return found == parents.end() ? llvm::ArrayRef<const clang::Stmt *>() : found->second;
}

llvm::ArrayRef<const clang::ValueDecl *> Syntax::ownersOf(const clang::Stmt &node) const {
  const auto found = owners.find(&node);
  return found == owners.end() ? llvm::ArrayRef<const clang::ValueDecl *>() : found->second;
}

const clang::FunctionDecl *Syntax::functionAround(const clang::Stmt &node) const {
  if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&node))
    return lambda->getCallOperator();
  for (const clang::ValueDecl *owner : ownersOf(node))
    if (const auto *function = dyn_cast<clang::FunctionDecl>(owner))
      return function;
  return parentsOf(node).empty() ? nullptr : functionAround(*parentsOf(node).front());
}

std::vector<const clang::Expr *> Syntax::usesOf(const clang::ValueDecl &declaration) const {
  std::vector<const clang::Expr *> found = uses.lookup(declaration.getCanonicalDecl());
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&declaration))
    for (const auto *pattern :
         {function->getPrimaryTemplate(), function->getDescribedFunctionTemplate()})
      if (pattern)
        llvm::append_range(found, uses.lookup(pattern->getCanonicalDecl()));
  return found;
}

bool Syntax::isOnlyRead(const clang::VarDecl &variable) const {
  const auto reads = [&](const auto &self, const clang::Stmt &use) -> bool {
    return llvm::all_of(parentsOf(use), [&](const clang::Stmt *parent) {
      if (llvm::isa<clang::ParenExpr>(parent))
        return self(self, *parent);
      // A template's pattern has no conversions where a type is open.
      if (const auto *binary = dyn_cast<clang::BinaryOperator>(parent))
        return !binary->isAssignmentOp() || binary->getLHS() != &use;
      const auto *cast = dyn_cast<clang::CastExpr>(parent);
      return cast ? cast->isPRValue() || cast->getType().isConstQualified()
                  : llvm::isa<clang::ArraySubscriptExpr>(parent);
    });
  };
  return variable.getType().isConstQualified() ||
         llvm::all_of(usesOf(variable), [&](const clang::Expr *use) { return reads(reads, *use); });
}

bool Syntax::isUser(const clang::Decl &declaration) const {
  const clang::FunctionDecl *function = declaration.getAsFunction();
  return !(function && function->getBuiltinID() != 0 && !function->hasBody()) &&
         isUserCode(sources, declaration.getLocation());
}

bool Syntax::isInMainFile(const clang::Decl &declaration) const {
  return sources.isWrittenInMainFile(sources.getExpansionLoc(declaration.getLocation()));
}

bool Syntax::hasErrorIn(clang::SourceRange range) const {
  const clang::CharSourceRange written = sources.getExpansionRange(range);
  return llvm::any_of(pass.errors, [&](clang::SourceLocation error) {
    return written.getBegin() <= error && error <= written.getEnd();
  });
}

llvm::StringRef Syntax::textOf(clang::SourceRange range) const {
  return clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(range), sources,
                                     context.getLangOpts());
}

llvm::StringRef plainNameOf(const clang::NamedDecl &declaration) {
  return declaration.getIdentifier() ? declaration.getName() : "";
}

llvm::StringRef calleeNameOf(const clang::CallExpr &call) {
  if (const clang::FunctionDecl *callee = call.getDirectCallee())
    return plainNameOf(*callee);
  const auto *open = dyn_cast<clang::OverloadExpr>(call.getCallee()->IgnoreParenImpCasts());
  const clang::IdentifierInfo *name = open ? open->getName().getAsIdentifierInfo() : nullptr;
  return name ? name->getName() : "";
}

void forEachNode(const clang::Stmt *root, llvm::function_ref<void(const clang::Stmt &)> visit) {
  if (!root)
    return;
  visit(*root);
  for (const clang::Stmt *child : root->children())
    forEachNode(child, visit);
}

llvm::SmallVector<const clang::Stmt *, 2> bodiesOf(const clang::Stmt &node) {
  if (const auto *block = dyn_cast<clang::CompoundStmt>(&node))
    return {block->body_begin(), block->body_end()};
  if (const auto *choice = dyn_cast<clang::IfStmt>(&node))
    return {choice->getThen(), choice->getElse()};
  if (const auto *loop = dyn_cast<clang::DoStmt>(&node))
    return {loop->getBody()};
  if (isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt, clang::SwitchStmt,
          clang::SwitchCase, clang::LabelStmt, clang::AttributedStmt>(node))
    return {llvm::to_vector(node.children()).back()};
  return {};
}

bool encloses(const Place &outer, const Place &inner) {
  return outer.file == inner.file &&
         std::pair(outer.line, outer.column) <= std::pair(inner.line, inner.column) &&
         std::pair(inner.endLine, inner.endColumn) <= std::pair(outer.endLine, outer.endColumn);
}

std::string shortText(const Place &place) {
  return llvm::sys::path::filename(place.file).str() + ":" + std::to_string(place.line);
}

} // namespace dcu
