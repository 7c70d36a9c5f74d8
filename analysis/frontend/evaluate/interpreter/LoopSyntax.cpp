#include "analysis/frontend/evaluate/interpreter/LoopSyntax.h"

#include "analysis/frontend/evaluate/source/Types.h"

namespace dcu {
namespace {

bool anyPart(const clang::Stmt *node, llvm::function_ref<bool(const clang::Stmt &)> matches) {
  return node && (matches(*node) || llvm::any_of(node->children(), [&](const clang::Stmt *child) {
                    return anyPart(child, matches);
                  }));
}

} // namespace

bool hasCall(const clang::Stmt *node) { return anyPart(node, llvm::IsaPred<clang::CallExpr>); }

bool contains(const clang::Stmt *node, const clang::Stmt *part) {
  return anyPart(node, [&](const clang::Stmt &one) { return &one == part; });
}

bool names(const clang::Stmt *node, const clang::VarDecl *variable) {
  return anyPart(node, [&](const clang::Stmt &one) {
    const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(&one);
    return reference && reference->getDecl() == variable;
  });
}

bool walksTable(const LoopShape &loop, SourceIndex &index) {
  constexpr unsigned MostNodes = 120;
  unsigned nodes = 0;
  bool readsTable = false;
  for (llvm::SmallVector<const clang::Stmt *> pending{loop.body}; !pending.empty();) {
    const clang::Stmt *node = pending.pop_back_val();
    if (!node)
      continue;
    if (const auto *call = llvm::dyn_cast<clang::CallExpr>(node)) {
      const clang::FunctionDecl *callee = call->getDirectCallee();
      callee = callee && index.isUser(*callee) ? callee->getDefinition() : nullptr;
      if (!callee || isKernel(*callee))
        return false;
      const FunctionSummary does = index.summaryOf(*callee);
      nodes += does.launches || does.usesRuntime ? MostNodes : does.size;
    }
    if (++nodes > MostNodes)
      return false;
    if (const auto *entry = llvm::dyn_cast<clang::ArraySubscriptExpr>(node))
      readsTable |= !entry->getType()->isFloatingType() && !entry->getType()->isArrayType();
    llvm::append_range(pending, node->children());
  }
  // A loop that only fills an array carries nothing from one entry to the next.
  return readsTable && loop.assigned.size() > 1;
}

bool fillsTable(const LoopShape &loop, bool onDevice) {
  const auto *block = llvm::dyn_cast<clang::CompoundStmt>(loop.body);
  const auto *assignment = llvm::dyn_cast<clang::BinaryOperator>(
      block && block->size() == 1 ? block->body_front() : loop.body);
  if (!assignment || assignment->getOpcode() != clang::BO_Assign || loop.assigned.size() != 1)
    return false;
  const auto *entry = llvm::dyn_cast<clang::ArraySubscriptExpr>(assignment->getLHS());
  if (!entry || !isInteger(entry->getType()) ||
      anyPart(assignment->getRHS(), llvm::IsaPred<clang::ArraySubscriptExpr, clang::CallExpr>))
    return false;
  // A kernel follows only its local arrays, and sets those to a constant before it adds to them.
  const auto *array = llvm::dyn_cast<clang::DeclRefExpr>(entry->getBase()->IgnoreParenImpCasts());
  const auto *variable = array ? llvm::dyn_cast<clang::VarDecl>(array->getDecl()) : nullptr;
  return !onDevice ||
         (variable && variable->hasLocalStorage() && variable->getType()->isArrayType() &&
          names(assignment->getRHS(), loop.assigned.front().first));
}

} // namespace dcu
