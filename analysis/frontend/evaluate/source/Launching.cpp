#include "analysis/frontend/evaluate/source/Launching.h"

#include "analysis/frontend/evaluate/source/Types.h"

#include "clang/AST/ExprCXX.h"

namespace dcu {

bool mayLaunch(SourceIndex &index, const clang::Stmt *node) {
  const auto *name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(node);
  if (const auto *function = name ? llvm::dyn_cast<clang::FunctionDecl>(name->getDecl()) : nullptr)
    return isKernel(*function) ||
           (function->getDefinition() && index.summaryOf(*function->getDefinition()).launches);
  return node && llvm::any_of(node->children(),
                              [&](const clang::Stmt *child) { return mayLaunch(index, child); });
}

void addKernelsLaunchedIn(const clang::Stmt *node, llvm::DenseSet<llvm::StringRef> &names) {
  if (!node)
    return;
  if (const auto *launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(node);
      launch && launch->getDirectCallee())
    names.insert(nameOf(*launch->getDirectCallee()));
  for (const clang::Stmt *child : node->children())
    addKernelsLaunchedIn(child, names);
}

} // namespace dcu
