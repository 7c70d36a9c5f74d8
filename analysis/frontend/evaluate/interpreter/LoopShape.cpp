#include "analysis/frontend/evaluate/interpreter/LoopShape.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace dcu {
namespace {

using llvm::dyn_cast;
using Update = LoopShape::Update;

const clang::VarDecl *variableIn(const clang::Expr *expr) {
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expr->IgnoreParenImpCasts());
  return reference ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
}

struct Operation {
  clang::BinaryOperatorKind op;
  const clang::Expr *left;
  const clang::Expr *right;
};

/// A binary operator, also in a template where it may still be overloaded.
std::optional<Operation> asBinary(const clang::Stmt &node) {
  if (const auto *binary = dyn_cast<clang::BinaryOperator>(&node))
    return Operation{binary->getOpcode(), binary->getLHS(), binary->getRHS()};
  const auto *call = dyn_cast<clang::CXXOperatorCallExpr>(&node);
  if (call && call->isTypeDependent() && call->isInfixBinaryOp())
    return Operation{clang::BinaryOperator::getOverloadedOpcode(call->getOperator()),
                     call->getArg(0), call->getArg(1)};
  return std::nullopt;
}

/// What `node` assigns to, as `left op= right`.
std::optional<Operation> asAssignment(const clang::Stmt &node) {
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(&node);
      unary && unary->isIncrementDecrementOp())
    return Operation{unary->isIncrementOp() ? clang::BO_Add : clang::BO_Sub, unary->getSubExpr(),
                     nullptr};
  std::optional<Operation> binary = asBinary(node);
  if (!binary || !clang::BinaryOperator::isAssignmentOp(binary->op))
    return std::nullopt;
  if (binary->op != clang::BO_Assign) {
    binary->op = clang::BinaryOperator::getOpForCompoundAssignment(binary->op);
    return binary;
  }
  const clang::VarDecl *variable = variableIn(binary->left);
  const std::optional<Operation> value = asBinary(*binary->right->IgnoreParenImpCasts());
  if (value && variableIn(value->left) == variable)
    return Operation{value->op, binary->left, value->right};
  if (value && variableIn(value->right) == variable &&
      (value->op == clang::BO_Add || value->op == clang::BO_Mul))
    return Operation{value->op, binary->left, value->left};
  return binary;
}

bool isRegular(clang::BinaryOperatorKind op) {
  return clang::BinaryOperator::isAdditiveOp(op) || clang::BinaryOperator::isShiftOp(op) ||
         op == clang::BO_Mul || op == clang::BO_Div;
}

class Scanner {
public:
  explicit Scanner(LoopShape &shape) : shape(shape) {}

  /// `always`: every iteration that reaches the next one runs `node` once.
  void scan(const clang::Stmt *node, bool always) {
    if (!node)
      return;
    sawContinue |= llvm::isa<clang::ContinueStmt>(node);
    if (const std::optional<Operation> assignment = asAssignment(*node))
      if (const clang::VarDecl *variable = variableIn(assignment->left)) {
        const bool isFirst = !shape.assigned.count(variable);
        std::optional<Update> &update = shape.assigned[variable];
        update.reset();
        if (isFirst && always && isRegular(assignment->op))
          update = {assignment->op, assignment->right, llvm::cast<clang::Expr>(node)};
      }
    const auto *binary = dyn_cast<clang::BinaryOperator>(node);
    const bool runsAllChildren =
        llvm::isa<clang::CompoundStmt, clang::DeclStmt, clang::Expr>(node) &&
        !llvm::isa<clang::AbstractConditionalOperator, clang::LambdaExpr>(node) &&
        !(binary && binary->isLogicalOp());
    for (const clang::Stmt *child : node->children())
      scan(child, always && runsAllChildren && !sawContinue);
  }

  bool sawContinue = false;

private:
  LoopShape &shape;
};

/// Whether all the jumps in `node` are its own, or go to a label outside it. Sets `goesBack` if one
/// goes to `label`.
bool isClosed(const clang::Stmt *node, const clang::LabelDecl *label, bool &goesBack,
              bool mayBreak = false, bool mayContinue = false) {
  if (!node)
    return true;
  if (const auto *jump = dyn_cast<clang::GotoStmt>(node))
    goesBack |= jump->getLabel() == label;
  if (llvm::isa<clang::LabelStmt>(node) ||
      (!mayBreak && llvm::isa<clang::BreakStmt, clang::SwitchCase>(node)) ||
      (!mayContinue && llvm::isa<clang::ContinueStmt>(node)))
    return false;
  const bool isLoop =
      llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(node);
  return llvm::all_of(node->children(), [&](const clang::Stmt *child) {
    return isClosed(child, label, goesBack,
                    mayBreak || isLoop || llvm::isa<clang::SwitchStmt>(node),
                    mayContinue || isLoop);
  });
}

LoopShape partsOf(const clang::Stmt &loop) {
  if (const auto *counted = dyn_cast<clang::ForStmt>(&loop))
    return {.setUp = {counted->getInit()},
            .conditionVariable = counted->getConditionVariableDeclStmt(),
            .condition = counted->getCond(),
            .body = counted->getBody(),
            .increment = counted->getInc()};
  if (const auto *plain = dyn_cast<clang::WhileStmt>(&loop))
    return {.conditionVariable = plain->getConditionVariableDeclStmt(),
            .condition = plain->getCond(),
            .body = plain->getBody()};
  if (const auto *range = dyn_cast<clang::CXXForRangeStmt>(&loop))
    return {.setUp = {range->getInit(), range->getRangeStmt(), range->getBeginStmt(),
                      range->getEndStmt()},
            .condition = range->getCond(),
            .elementVariable = range->getLoopVarStmt(),
            .body = range->getBody(),
            .increment = range->getInc()};
  const auto &tested = llvm::cast<clang::DoStmt>(loop);
  return {.condition = tested.getCond(), .body = tested.getBody(), .testsAfterBody = true};
}

} // namespace

std::optional<LoopShape> shapeOfGotoLoop(const clang::ASTContext &context,
                                         llvm::ArrayRef<clang::Stmt *> rest) {
  auto &start = *llvm::cast<clang::LabelStmt>(rest.front());
  llvm::SmallVector<clang::Stmt *> body(rest);
  body.front() = start.getSubStmt();
  bool goesBack = false;
  if (!llvm::all_of(
          body, [&](const clang::Stmt *one) { return isClosed(one, start.getDecl(), goesBack); }) ||
      !goesBack)
    return std::nullopt;
  LoopShape shape{.body = clang::CompoundStmt::Create(context, body, {}, start.getIdentLoc(),
                                                      rest.back()->getEndLoc()),
                  .label = start.getDecl()};
  Scanner(shape).scan(shape.body, /*always=*/true);
  return shape;
}

LoopShape shapeOf(const clang::Stmt &loop) {
  LoopShape shape = partsOf(loop);
  Scanner scanner(shape);
  scanner.scan(shape.condition, /*always=*/true);
  scanner.scan(shape.increment, /*always=*/true);
  scanner.scan(shape.body, /*always=*/true);
  return shape;
}

} // namespace dcu
