// Every load and store in the syntax tree of a case has a verdict. The accesses are found here with
// Clang's matchers, and so in another way than the analysis finds them.

#include "analysis/frontend/parse/Parse.h"
#include "checks/Catalog.h"
#include "engine/Engine.h"

#include "clang/ASTMatchers/ASTMatchFinder.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

namespace dcu {
namespace {

namespace fs = std::filesystem;
using namespace clang::ast_matchers;

std::vector<fs::path> allSources() {
  std::set<fs::path> sources;
  for (const char *folder : {"test/cases", "examples"})
    for (const auto &entry :
         fs::recursive_directory_iterator(fs::path(DCU_LINT_SOURCE_DIR) / folder))
      if (entry.path().extension() == ".hip" || entry.path().extension() == ".cu")
        sources.insert(entry.path());
  return {sources.begin(), sources.end()};
}

void addAccessesOf(const clang::FunctionDecl &function, std::set<const clang::Decl *> &seen,
                   std::set<Place> &places) {
  clang::ASTContext &context = function.getASTContext();
  const clang::FunctionDecl *definition = function.getDefinition();
  if (!definition || !definition->getBody() || definition->isDefaulted() ||
      !isUserCode(context.getSourceManager(), definition->getLocation()) ||
      !seen.insert(definition).second)
    return;
  const auto element = expr(anyOf(arraySubscriptExpr(), unaryOperator(hasOperatorName("*"))));
  const auto field = memberExpr(
      anyOf(allOf(isArrow(), unless(hasObjectExpression(ignoringImplicit(cxxThisExpr())))),
            hasObjectExpression(element)));
  const auto object = ignoringParens(expr(anyOf(element, field)).bind("object"));
  const auto use = expr(
      anyOf(implicitCastExpr(hasCastKind(clang::CK_LValueToRValue), hasSourceExpression(object)),
            binaryOperator(isAssignmentOperator(), hasLHS(object)),
            unaryOperator(hasAnyOperatorName("++", "--"), hasUnaryOperand(object))));
  for (const BoundNodes &found : match(findAll(use), *definition->getBody(), context))
    // The compiler's own copy of a local class's array has no text.
    if (const clang::SourceRange range = found.getNodeAs<clang::Expr>("object")->getSourceRange();
        range.getBegin() != range.getEnd())
      places.insert(placeOf(context, range));
  for (const BoundNodes &found :
       match(findAll(callExpr(unless(cudaKernelCallExpr()), callee(functionDecl().bind("callee")))),
             *definition->getBody(), context))
    addAccessesOf(*found.getNodeAs<clang::FunctionDecl>("callee"), seen, places);
}

/// By the place of each kernel.
std::map<Place, std::set<Place>> accessesInTree(const AnalysisRequest &request) {
  std::map<Place, std::set<Place>> accesses;
  llvm::cantFail(parseFile(request.path, request.compile, [&](const ParsedFile &parsed) {
    const ParsedPass &pass = parsed.device ? *parsed.device : parsed.host;
    const auto kernel =
        functionDecl(isDefinition(), hasAttr(clang::attr::CUDAGlobal)).bind("kernel");
    for (const clang::Decl *declaration : pass.declarations)
      for (const BoundNodes &found :
           match(decl(eachOf(kernel, forEachDescendant(kernel))), *declaration, *pass.context)) {
        const auto &function = *found.getNodeAs<clang::FunctionDecl>("kernel");
        std::set<const clang::Decl *> seen;
        addAccessesOf(function, seen, accesses[placeOf(*pass.context, function.getLocation())]);
      }
  }));
  return accesses;
}

TEST(Census, EveryAccessOfEveryCaseHasAVerdict) {
  size_t counted = 0;
  for (const fs::path &source : allSources()) {
    const AnalysisRequest request{source, {.cacheDirectory = DCU_LINT_TEST_CACHE}};
    std::map<Place, std::set<Place>> judged;
    for (const KernelVerdict &kernel : analyzeFile(request).kernelVerdicts)
      for (const AccessVerdict &access : kernel.accesses) {
        judged[kernel.place].insert(access.place);
        EXPECT_EQ(access.bounds == Bounds::Undecided,
                  access.gap.place.valid() && !access.gap.message.empty());
      }
    for (const auto &[kernel, accesses] : accessesInTree(request)) {
      counted += accesses.size();
      for (const Place &place : accesses)
        EXPECT_TRUE(judged[kernel].contains(place))
            << place.file << ":" << place.line << ":" << place.column;
    }
  }
  EXPECT_GT(counted, 600U);
}

TEST(Census, VerdictsDoNotDependOnTheChecks) {
  const auto verdictsOf = [](const AnalysisRequest &request) {
    std::vector<Bounds> verdicts;
    for (const KernelVerdict &kernel : analyzeFile(request).kernelVerdicts)
      for (const AccessVerdict &access : kernel.accesses)
        verdicts.push_back(access.bounds);
    return verdicts;
  };
  AnalysisRequest request{DCU_LINT_SOURCE_DIR "/test/cases/variations/bounds-shapes.hip",
                          {.cacheDirectory = DCU_LINT_TEST_CACHE}};
  const std::vector<Bounds> alone = verdictsOf(request);
  EXPECT_TRUE(llvm::is_contained(alone, Bounds::Faulty));
  for (const CheckInfo &check : checkCatalog())
    request.checks.push_back(check.name.str());
  EXPECT_EQ(verdictsOf(request), alone);
}

} // namespace
} // namespace dcu
