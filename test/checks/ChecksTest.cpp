// What the snapshots of the cases do not show: confidence, witnesses and experiments.

#include "checks/Catalog.h"
#include "engine/Engine.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace dcu {
namespace {

namespace fs = std::filesystem;

fs::path inSource(const std::string &path) { return fs::path(DCU_LINT_SOURCE_DIR) / path; }

AnalysisRequest requestFor(const std::string &path) {
  AnalysisRequest request{inSource(path), {.cacheDirectory = DCU_LINT_TEST_CACHE}};
  // The cases leave their buffers unfilled.
  for (const CheckInfo &check : checkCatalog())
    if (check.name != "uninitialized-read")
      request.checks.push_back(check.name.str());
  return request;
}

Finding onlyFindingIn(const std::string &path) {
  std::vector<Finding> findings = analyzeFile(requestFor(path)).findings;
  llvm::erase_if(findings, [](const Finding &found) {
    return found.severity == Severity::Note || found.isInReserve;
  });
  EXPECT_EQ(findings.size(), 1U);
  return findings.empty() ? Finding() : findings.front();
}

TEST(Catalog, EveryCheckHasAPageAndAnExample) {
  for (const CheckInfo &check : checkCatalog()) {
    EXPECT_TRUE(fs::exists(inSource("docs/checks/" + check.name.str() + ".md")))
        << check.name.str();
    EXPECT_TRUE(fs::exists(inSource("examples/" + check.name.str() + ".hip"))) << check.name.str();
  }
}

TEST(Witnesses, AnOverrunOfAVisibleAllocationIsProven) {
  const Finding finding = onlyFindingIn("test/cases/core/bounds-constant.hip");
  EXPECT_EQ(finding.severity, Severity::Error);
  EXPECT_EQ(finding.confidence, Confidence::Proven);
  EXPECT_EQ(finding.explanation, "with N = 10000, the launch of 40 blocks of 256 threads writes "
                                 "elements 10000..10239 of 'c', which has 10000");
}

TEST(Witnesses, AnInferredSizeIsOnlyLikely) {
  const Finding finding = onlyFindingIn("test/cases/core/bounds-symbolic.hip");
  EXPECT_EQ(finding.severity, Severity::Warning);
  EXPECT_EQ(finding.confidence, Confidence::Likely);
  EXPECT_EQ(finding.witness, (Witness{{"n", 1000}, {"first_position", 1000}}));
  ASSERT_TRUE(finding.experiment);
  EXPECT_EQ(finding.experiment->buffers.front().bytes, 4000);
  EXPECT_TRUE(finding.experiment->buffers.front().inferred);
}

TEST(Witnesses, TheOtherChecksCountWhatIsLost) {
  EXPECT_EQ(onlyFindingIn("test/cases/core/grid-floor.hip").witness,
            (Witness{{"n", 10000}, {"unprocessed", 16}}));
  EXPECT_EQ(onlyFindingIn("test/cases/core/branch-first-four.hip").witness,
            (Witness{{"split_waves", 1}, {"waves_per_block", 4}}));
}

TEST(Reruns, SizesAndTheGridFollowAVariable) {
  const std::string path = "test/cases/core/bounds-guard-too-late.cu";
  const Finding finding = onlyFindingIn(path);
  const Experiment experiment =
      llvm::cantFail(experimentWith(requestFor(path), finding, {{"n", 2048}}));
  EXPECT_EQ(experiment.grid[0], 8);
  EXPECT_EQ(experiment.buffers.front().bytes, 8192);
  EXPECT_EQ(experiment.arguments.back().integer, 2048);
  EXPECT_EQ(llvm::toString(experimentWith(requestFor(path), finding, {{"m", 1}}).takeError()),
            "the launch does not depend on 'm'; it depends on n");
}

} // namespace
} // namespace dcu
