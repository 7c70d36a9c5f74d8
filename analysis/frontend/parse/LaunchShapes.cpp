#include "analysis/frontend/parse/LaunchShapes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <set>

namespace dcu {
namespace {

using clang::Expr;
using clang::ValueDecl;
using llvm::dyn_cast;
using llvm::isa;

/// A function that launches its first argument, and how many of the next give the shape.
constexpr std::pair<llvm::StringLiteral, size_t> LaunchFunctions[] = {
    {"hipLaunchKernel", 2},  {"hipLaunchCooperativeKernel", 2},  {"hipExtLaunchKernel", 2},
    {"cudaLaunchKernel", 2}, {"cudaLaunchCooperativeKernel", 2}, {"hipModuleLaunchKernel", 6},
    {"cuLaunchKernel", 6},   {"hipLaunchKernelGGL", 2}};

/// The variable or field that `expression` names. For `block.x` it is `block`.
const ValueDecl *variableIn(const Expr *expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto *name = dyn_cast<clang::DeclRefExpr>(expression))
    return name->getDecl();
  const auto *member = dyn_cast<clang::MemberExpr>(expression);
  if (!member)
    return nullptr;
  const bool isUsers = isUserCode(member->getMemberDecl()->getASTContext().getSourceManager(),
                                  member->getMemberDecl()->getLocation());
  return isUsers ? member->getMemberDecl() : variableIn(member->getBase());
}

/// Clang also marks each mention of a variable whose first value has an error.
bool hasOwnError(const clang::Stmt *part) {
  const auto isMarked = [](const clang::Stmt *one) {
    return llvm::isa_and_nonnull<Expr>(one) && llvm::cast<Expr>(one)->containsErrors();
  };
  if (!isMarked(part) || isa<clang::DeclRefExpr>(part))
    return false;
  return llvm::none_of(part->children(), isMarked) || llvm::any_of(part->children(), hasOwnError);
}

class ShapeFinder : public clang::DynamicRecursiveASTVisitor {
public:
  explicit ShapeFinder(const clang::ASTContext &context) : context(context) {}

  bool VisitVarDecl(clang::VarDecl *variable) override {
    return give(variable, variable->getInit());
  }
  bool VisitFieldDecl(clang::FieldDecl *field) override {
    return give(field, field->getInClassInitializer());
  }
  bool VisitBinaryOperator(clang::BinaryOperator *operation) override {
    return !operation->isAssignmentOp() ||
           give(variableIn(operation->getLHS()), operation->getRHS());
  }
  bool VisitCallExpr(clang::CallExpr *call) override {
    if (const auto *launch = dyn_cast<clang::CUDAKernelCallExpr>(call);
        launch && launch->getConfig())
      addShape(launch, {launch->getConfig()->getArgs(), launch->getConfig()->getNumArgs()}, 2);
    else
      readCall(call, call->getCallee(), {call->getArgs(), call->getNumArgs()});
    return true;
  }
  /// What is left of a call that did not compile has the callee first.
  bool VisitRecoveryExpr(clang::RecoveryExpr *remains) override {
    if (const llvm::ArrayRef<const Expr *> parts = remains->subExpressions(); !parts.empty())
      readCall(remains, parts.front(), parts.drop_front());
    return true;
  }
  bool TraverseTypeLoc(clang::TypeLoc, bool) override { return true; }

  std::vector<Place> brokenLaunches() {
    std::set<Place> places;
    for (const auto &[launch, side] : shapes) {
      followed.clear();
      if (isBroken(side, /*isWhole=*/true))
        places.insert(placeOf(context, launch->getSourceRange()));
    }
    return {places.begin(), places.end()};
  }

private:
  bool give(const ValueDecl *variable, const Expr *value) {
    if (variable && value)
      values[variable].push_back(value);
    return true;
  }

  void addShape(const Expr *launch, llvm::ArrayRef<const Expr *> arguments, size_t count) {
    for (const Expr *side : arguments.take_front(count))
      shapes.emplace_back(launch, side);
  }

  void readCall(const Expr *call, const Expr *callee, llvm::ArrayRef<const Expr *> arguments) {
    llvm::SmallVector<const clang::NamedDecl *> candidates;
    if (const auto *overloads = dyn_cast<clang::OverloadExpr>(callee->IgnoreParenImpCasts()))
      llvm::append_range(candidates, overloads->decls());
    else if (const ValueDecl *only = variableIn(callee))
      candidates.push_back(only);
    if (candidates.empty() || arguments.empty())
      return;
    const std::string name = candidates.front()->getQualifiedNameAsString();
    for (const auto &[launcher, sides] : LaunchFunctions)
      if (name == launcher)
        addShape(call, arguments.drop_front(), sides);
    if (name.ends_with("::operator=") && arguments.size() == 2)
      give(variableIn(arguments[0]), arguments[1]);
    else if (const clang::FunctionDecl *function = candidates.front()->getAsFunction();
             function && function->getDefinition() && candidates.size() == 1)
      for (const auto &[parameter, argument] :
           llvm::zip(function->getDefinition()->parameters(), arguments))
        give(parameter, argument);
  }

  /// Any error counts in what a side is as a whole. Inside a formula only an unknown constant
  /// does: what an unknown function returns there is a size like any other input.
  bool isBroken(const clang::Stmt *part, bool isWhole) {
    const auto *expression = llvm::dyn_cast_or_null<Expr>(part);
    if (!expression)
      return false;
    if (isWhole ? hasOwnError(expression) : isUnknownConstant(expression))
      return true;
    if (const ValueDecl *variable = variableIn(expression))
      return followed.emplace(variable, isWhole).second &&
             llvm::any_of(values.lookup(variable),
                          [&](const Expr *value) { return isBroken(value, isWhole); });
    isWhole &= isa<clang::CastExpr, clang::CXXConstructExpr, clang::ParenExpr, clang::RecoveryExpr,
                   clang::ParenListExpr, clang::InitListExpr, clang::FullExpr,
                   clang::MaterializeTemporaryExpr>(expression);
    return llvm::any_of(expression->children(),
                        [&](const clang::Stmt *child) { return isBroken(child, isWhole); });
  }

  bool isUnknownConstant(const Expr *expression) const {
    if (!isa<clang::RecoveryExpr>(expression) || !expression->children().empty())
      return false;
    const clang::SourceManager &sources = context.getSourceManager();
    const clang::SourceLocation last = sources.getSpellingLoc(expression->getEndLoc());
    const std::optional<clang::Token> next =
        clang::Lexer::findNextToken(last, sources, context.getLangOpts());
    return *sources.getCharacterData(last) != ')' &&
           !(next && next->isOneOf(clang::tok::l_paren, clang::tok::period, clang::tok::arrow));
  }

  const clang::ASTContext &context;
  /// A launch, and one of the arguments that give its shape.
  std::vector<std::pair<const Expr *, const Expr *>> shapes;
  llvm::DenseMap<const ValueDecl *, llvm::SmallVector<const Expr *, 1>> values;
  std::set<std::pair<const ValueDecl *, bool>> followed;
};

} // namespace

std::vector<Place> launchesWithBrokenShapes(const ParsedPass &pass) {
  if (pass.errors.empty())
    return {};
  ShapeFinder finder(*pass.context);
  for (clang::Decl *declaration : pass.declarations)
    finder.TraverseDecl(declaration);
  return finder.brokenLaunches();
}

} // namespace dcu
