#include "fixes/CountUses.h"

#include "analysis/frontend/parse/KernelKey.h"
#include "fixes/Users.h"

#include "clang/Basic/SourceManager.h"

namespace dcu {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// How an expression holds the count.
struct Held {
  /// As this side of a `dim3`, and not as a number.
  std::optional<unsigned> side;
  /// Multiplied, as for the size of an allocation.
  bool isScaled = false;

  auto operator<=>(const Held &) const = default;
};

bool isDim3(clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && plainNameOf(*record) == "dim3";
}

std::optional<unsigned> sideNamedBy(const clang::MemberExpr &member) {
  const auto *field = dyn_cast<clang::FieldDecl>(member.getMemberDecl());
  return field && plainNameOf(*field->getParent()) == "dim3" ? std::optional(field->getFieldIndex())
                                                             : std::nullopt;
}

const clang::ValueDecl *variableNamedBy(const clang::Expr &node) {
  if (const auto *member = dyn_cast<clang::MemberExpr>(node.IgnoreParenImpCasts()))
    return member->getMemberDecl();
  const auto *reference = dyn_cast<clang::DeclRefExpr>(node.IgnoreParenImpCasts());
  return reference ? reference->getDecl() : nullptr;
}

class Follower {
public:
  Follower(Fix &fix, const Syntax &syntax, const Syntax &definer, CountUses &found)
      : fix(fix), syntax(syntax), definer(definer), found(found) {}

  void follow(const clang::Stmt &node, Held held) {
    if (!seen.emplace(&node, held).second)
      return;
    for (const clang::ValueDecl *owner : syntax.ownersOf(node))
      followVariable(owner, node, held);
    for (const clang::Stmt *parent : syntax.parentsOf(node))
      followInto(*parent, node, held);
  }

private:
  void escape(const clang::Stmt &node) {
    fix.doubt("the count is also used at " + shortText(syntax.placeOf(node.getSourceRange())));
  }

  void followVariable(const clang::ValueDecl *variable, const clang::Stmt &at, Held held) {
    // Through a reference or a pointer it would get to some other variable.
    if (!variable || (variable->getType()->isReferenceType() &&
                      !variable->getType().getNonReferenceType().isConstQualified()))
      return escape(at);
    if (!variable->getParentFunctionOrMethod() &&
        (isInHeader(syntax, *variable) ||
         (isa<clang::VarDecl>(variable) && variable->isExternallyVisible())))
      fix.doubt("other files can use '" + variable->getNameAsString() + "'");
    doubtHiddenUses(fix, syntax, *variable);
    if (const auto *scope =
            llvm::dyn_cast_if_present<clang::FunctionDecl>(variable->getParentFunctionOrMethod());
        scope && syntax.hasErrorIn(scope->getSourceRange()))
      doubtUnreadUses(*variable, *scope);
    for (const clang::Expr *use : syntax.usesOf(*variable))
      follow(*use, held);
  }

  /// Clang drops statements that do not compile.
  void doubtUnreadUses(const clang::ValueDecl &variable, const clang::FunctionDecl &scope) {
    std::set<clang::SourceLocation> read{syntax.sources.getSpellingLoc(variable.getLocation())};
    for (const clang::Expr *use : syntax.usesOf(variable))
      read.insert(syntax.sources.getSpellingLoc(use->getExprLoc()));
    for (const Word &word : syntax.words.in(scope.getSourceRange()))
      if (word.text == plainNameOf(variable) && !read.contains(word.location))
        fix.doubt("code that could not be read uses the count at " +
                  shortText(syntax.placeOf(word.location)));
  }

  void followInto(const clang::Stmt &parent, const clang::Stmt &node, Held held) {
    if (isa<clang::DeclStmt, clang::CompoundStmt, clang::IfStmt, clang::LambdaExpr>(parent))
      return;
    if (isa<clang::ParenExpr, clang::CastExpr, clang::FullExpr, clang::MaterializeTemporaryExpr,
            clang::CXXBindTemporaryExpr, clang::ConditionalOperator>(parent))
      return follow(parent, held);
    if (isa<clang::ReturnStmt>(parent))
      return followResult(parent, held);
    if (const auto *member = dyn_cast<clang::MemberExpr>(&parent); member && sideNamedBy(*member)) {
      if (sideNamedBy(*member) == held.side)
        follow(parent, {.isScaled = held.isScaled});
      return;
    }
    if (const auto *binary = dyn_cast<clang::BinaryOperator>(&parent))
      return followOperand(*binary, node, held);
    if (const auto *call = dyn_cast<clang::CallExpr>(&parent))
      return followArgument(*call, node, held);
    if (!isa<clang::CXXConstructExpr, clang::CXXUnresolvedConstructExpr, clang::InitListExpr>(
            parent) ||
        !isDim3(llvm::cast<clang::Expr>(parent).getType()))
      return escape(parent);
    if (!held.side)
      held.side = std::distance(parent.child_begin(), llvm::find(parent.children(), &node));
    follow(parent, held);
  }

  void followAssignment(const clang::Expr &target, Held held) {
    const auto *member = dyn_cast<clang::MemberExpr>(target.IgnoreParens());
    if (!member || !sideNamedBy(*member))
      return followVariable(variableNamedBy(target), target, held);
    held.side = sideNamedBy(*member);
    followVariable(member->isArrow() ? nullptr : variableNamedBy(*member->getBase()), target, held);
  }

  void followOperand(const clang::BinaryOperator &binary, const clang::Stmt &node, Held held) {
    const clang::Expr &other = *(binary.getLHS() == &node ? binary.getRHS() : binary.getLHS());
    if (binary.getOpcode() == clang::BO_Assign) {
      if (&other == binary.getLHS()) {
        followAssignment(other, held);
        follow(binary, held);
      }
    } else if (binary.getOpcode() == clang::BO_Mul) {
      follow(binary, {.isScaled = true});
    } else if (!binary.isComparisonOp() || held.isScaled || other.isValueDependent() ||
               !other.isEvaluatable(syntax.context)) {
      // A test against a constant only keeps the grid from being empty or too large.
      escape(binary);
    }
  }

  void followResult(const clang::Stmt &statement, Held held) {
    const clang::FunctionDecl *function = syntax.functionAround(statement);
    if (!function || syntax.usesOf(*function).empty())
      return escape(statement);
    doubtHiddenUses(fix, syntax, *function);
    expose(fix, syntax, *function);
    for (const clang::Stmt *use : syntax.usesOf(*function)) {
      const auto parentOf = [&](const clang::Stmt *node) {
        return syntax.parentsOf(*node).empty() ? nullptr : syntax.parentsOf(*node).front();
      };
      const clang::Stmt *around = parentOf(use);
      while (llvm::isa_and_present<clang::ImplicitCastExpr, clang::ParenExpr>(around))
        around = parentOf(around);
      const auto *call = llvm::dyn_cast_if_present<clang::CallExpr>(around);
      if (call && call->getCallee()->IgnoreParenImpCasts() == use)
        follow(*call, held);
      else
        escape(*use);
    }
  }

  void followArgument(const clang::CallExpr &call, const clang::Stmt &node, Held held) {
    size_t position = std::distance(call.arg_begin(), llvm::find(call.arguments(), &node));
    const clang::FunctionDecl *callee = call.getDirectCallee();
    const llvm::StringRef name = calleeNameOf(call);
    const auto *overloaded = dyn_cast<clang::CXXOperatorCallExpr>(&call);
    const llvm::ArrayRef<const clang::Stmt *> parents = syntax.parentsOf(call);
    const auto *launch =
        parents.empty() ? nullptr : dyn_cast<clang::CUDAKernelCallExpr>(parents[0]);
    const bool isConfiguration = launch && launch->getConfig() == &call;
    const bool isLibrary = !callee || !syntax.isUser(*callee);
    if (isa<clang::CUDAKernelCallExpr>(call) || position == call.getNumArgs())
      return escape(call);
    if (isConfiguration || (isLibrary && name.contains("Launch") && name.contains("Kernel"))) {
      const bool isGrid = isConfiguration
                              ? position == 0
                              : position == 1 || (name.contains("Module") && position <= 3);
      if (!isGrid || held.isScaled)
        return escape(call);
      found.launches.insert(syntax.placeOf((isConfiguration ? *launch : call).getSourceRange()));
    } else if (overloaded && overloaded->getOperator() == clang::OO_Equal) {
      if (position == 1)
        followAssignment(*call.getArg(0), held);
    } else if (!isLibrary) {
      position -= overloaded && isa<clang::CXXMethodDecl>(callee);
      followParameter(call, *callee, position, held);
    } else if (llvm::is_contained({"min", "max", "ceil", "ceilf", "floor", "floorf"}, name)) {
      follow(call, held);
    } else if (llvm::is_contained({"hipMalloc", "cudaMalloc"}, name)) {
      found.allocations.insert(syntax.placeOf(call.getSourceRange()));
    } else if (!llvm::is_contained({"printf", "fprintf"}, name) &&
               !(overloaded && overloaded->getOperator() == clang::OO_LessLess)) {
      escape(call);
    }
  }

  void followParameter(const clang::CallExpr &call, const clang::FunctionDecl &callee,
                       size_t position, Held held) {
    if (position >= callee.getNumParams())
      return escape(call);
    if (const clang::FunctionDecl *definition = callee.getDefinition())
      return followVariable(definition->getParamDecl(position), call, held);
    for (const clang::NamedDecl *named : definer.declarationsNamed(plainNameOf(callee)))
      if (const auto *definition = dyn_cast<clang::FunctionDecl>(named);
          definition && definition->doesThisDeclarationHaveABody() &&
          kernelKey(*definition) == kernelKey(callee))
        return Follower(fix, definer, definer, found)
            .followVariable(definition->getParamDecl(position), *definition->getBody(), held);
    escape(call);
  }

  Fix &fix;
  const Syntax &syntax;
  const Syntax &definer;
  CountUses &found;
  std::set<std::pair<const clang::Stmt *, Held>> seen;
};

} // namespace

CountUses followCount(Fix &fix, const Syntax &syntax, const Syntax &definer,
                      const clang::Expr &division) {
  CountUses found;
  Follower(fix, syntax, definer, found).follow(division, {});
  return found;
}

} // namespace dcu
