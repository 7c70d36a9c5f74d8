#include "analysis/frontend/evaluate/source/Launching.h"

namespace dcu {

bool mayLaunch(SourceIndex &index, const clang::Stmt *node) {
  const auto *name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(node);
  if (const auto *function = name ? llvm::dyn_cast<clang::FunctionDecl>(name->getDecl()) : nullptr)
    return isKernel(*function) ||
           (function->getDefinition() && index.summaryOf(*function->getDefinition()).launches);
  return node && llvm::any_of(node->children(),
                              [&](const clang::Stmt *child) { return mayLaunch(index, child); });
}

} // namespace dcu
