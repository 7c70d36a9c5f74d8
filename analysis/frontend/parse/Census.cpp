#include "analysis/frontend/parse/Census.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"

#include <set>

namespace dcu {
namespace {

using Locations = llvm::DenseSet<clang::SourceLocation>;

/// Collects the `<<<` of each launch and the `__global__` of each valid kernel definition.
class TreeCensus : public clang::DynamicRecursiveASTVisitor {
public:
  bool VisitCUDAKernelCallExpr(clang::CUDAKernelCallExpr *launch) override {
    const clang::CallExpr *configuration = launch->getConfig();
    if (configuration && !launch->getCallee()->containsErrors())
      launches.insert(configuration->getCallee()->getBeginLoc());
    return true;
  }
  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody() && !function->isInvalidDecl())
      for (const auto *attribute : function->specific_attrs<clang::CUDAGlobalAttr>())
        kernels.insert(attribute->getLocation());
    return true;
  }
  bool TraverseTypeLoc(clang::TypeLoc, bool) override { return true; }

  Locations launches;
  Locations kernels;
};

/// A dispatch macro repeats its argument for each type, but the user wrote one launch.
std::pair<clang::SourceLocation, clang::SourceLocation>
asWritten(const clang::SourceManager &sources, clang::SourceLocation token) {
  return {sources.getFileLoc(token), sources.getSpellingLoc(token)};
}

void sortAndDeduplicate(std::vector<Place> &places) {
  llvm::sort(places);
  places.erase(llvm::unique(places), places.end());
}

} // namespace

void Census::see(const clang::Token &token) {
  if (token.is(clang::tok::lesslessless) && !afterOperator)
    launches.push_back(token.getLocation());
  afterOperator = token.is(clang::tok::kw_operator);

  tokensSinceAttribute = token.is(clang::tok::kw___attribute) ? 0 : tokensSinceAttribute + 1;

  if (openKernel.isInvalid()) {
    if (tokensSinceAttribute == 3 && token.is(clang::tok::identifier) &&
        token.getIdentifierInfo()->getName().trim('_') == "global") {
      openKernel = token.getLocation();
      // The name is inside `__attribute__((`.
      parentheses = 2;
    }
    return;
  }
  parentheses += token.is(clang::tok::l_paren) - token.is(clang::tok::r_paren);
  const bool bodyStarts = token.is(clang::tok::l_brace) && parentheses == 0;
  if (bodyStarts)
    kernels.push_back(openKernel);
  if (bodyStarts || token.is(clang::tok::semi))
    openKernel = {};
}

Census::Losses Census::compareWith(const ParsedPass &pass) const {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  TreeCensus tree;
  for (clang::Decl *declaration : pass.declarations)
    tree.TraverseDecl(declaration);

  Losses losses;
  std::set<std::pair<clang::SourceLocation, clang::SourceLocation>> kept;
  for (const clang::SourceLocation launch : launches)
    if (tree.launches.contains(launch))
      kept.insert(asWritten(sources, launch));
  losses.launchesKept = kept.size();
  for (const clang::SourceLocation launch : launches)
    if (isUserCode(sources, launch) && !kept.contains(asWritten(sources, launch)))
      losses.launches.push_back(placeOf(*pass.context, launch));
  for (const clang::SourceLocation kernel : kernels)
    if (isUserCode(sources, kernel) && !tree.kernels.contains(kernel))
      losses.kernels.push_back(placeOf(*pass.context, kernel));
  sortAndDeduplicate(losses.launches);
  sortAndDeduplicate(losses.kernels);
  return losses;
}

} // namespace dcu
