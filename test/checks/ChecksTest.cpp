// Every file under test/cases and examples is a test. `// expect: CHECK` marks a line that a
// finding or one of its notes must point at, and any other error or warning fails the test. A
// folder in there is one program.

#include "checks/Catalog.h"
#include "engine/Engine.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <set>

namespace dcu {
namespace {

namespace fs = std::filesystem;
using Mark = std::tuple<std::string, std::string, unsigned>;

fs::path inSource(const std::string &path) { return fs::path(DCU_LINT_SOURCE_DIR) / path; }

std::set<fs::path> entriesOf(const fs::path &folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

/// A first line `// args: ...` gives a target or compiler flags.
AnalysisRequest requestFor(const fs::path &file) {
  AnalysisRequest request{file, {.cacheDirectory = DCU_LINT_TEST_CACHE}};
  for (const CheckInfo &check : checkCatalog())
    request.checks.push_back(check.name.str());
  std::string first;
  std::getline(std::ifstream(file), first);
  if (llvm::StringRef arguments = first; arguments.consume_front("// args: "))
    for (llvm::StringRef argument : llvm::split(arguments, ' ')) {
      if (argument.consume_front("--target="))
        request.compile.target = *findTarget(argument);
      else if (argument != "--")
        request.compile.flags.push_back(argument.str());
    }
  return request;
}

std::vector<Finding> findingsIn(const std::set<fs::path> &files) {
  std::vector<ExternalLaunch> launches;
  std::vector<FileReport> alone;
  if (files.size() > 1)
    for (const fs::path &file : files)
      llvm::append_range(launches,
                         alone.emplace_back(analyzeFile(requestFor(file))).externalLaunches);
  std::vector<Finding> findings;
  for (const fs::path &file : files) {
    AnalysisRequest request = requestFor(file);
    request.foreignLaunches = launches;
    const FileReport report = analyzeFile(request);
    EXPECT_NE(report.status, FileStatus::Failed) << llvm::join(report.reasons, "; ");
    EXPECT_EQ(report.lostLaunches, 0U);
    llvm::append_range(findings, report.findings);
  }
  for (Finding &finding : findings)
    for (const FileReport &definer : alone)
      settleWait(finding, definer);
  std::erase_if(findings, [](const Finding &finding) { return !finding.ifUnwaitedIn.empty(); });
  return findings;
}

Finding onlyFindingIn(const std::string &path) {
  std::vector<Finding> findings = findingsIn({inSource(path)});
  llvm::erase_if(findings, [](const Finding &found) { return found.severity == Severity::Note; });
  EXPECT_EQ(findings.size(), 1U);
  return findings.empty() ? Finding() : findings.front();
}

std::vector<std::string> allCases() {
  std::set<fs::path> folders = entriesOf(inSource("test/cases"));
  folders.insert(inSource("examples"));
  std::vector<std::string> cases;
  for (const fs::path &folder : folders)
    for (const fs::path &entry : entriesOf(folder))
      cases.push_back(entry.lexically_relative(DCU_LINT_SOURCE_DIR));
  return cases;
}

class Case : public testing::TestWithParam<std::string> {};

TEST_P(Case, FindsWhatIsMarkedAndNothingElse) {
  const fs::path path = inSource(GetParam());
  const std::set<fs::path> files = fs::is_directory(path) ? entriesOf(path) : std::set{path};
  std::set<Mark> expected;
  for (const fs::path &file : files) {
    std::ifstream text(file);
    std::string line;
    for (unsigned number = 1; std::getline(text, line); ++number)
      if (const llvm::StringRef check = llvm::StringRef(line).split("// expect: ").second;
          !check.empty())
        expected.emplace(check.trim(), file.filename(), number);
  }
  std::set<Mark> missed = expected;
  for (Finding finding : findingsIn(files)) {
    bool isMarked = false;
    finding.notes.push_back({finding.place, ""});
    for (const Note &note : finding.notes) {
      const Mark mark{finding.check, fs::path(note.place.file).filename(), note.place.line};
      isMarked |= expected.contains(mark);
      if (finding.severity != Severity::Note || finding.check == "unchecked-launch")
        missed.erase(mark);
    }
    EXPECT_TRUE(isMarked || finding.severity == Severity::Note)
        << "line " << finding.place.line << ": " << finding.check << ": " << finding.explanation;
  }
  for (const auto &[check, file, line] : missed)
    ADD_FAILURE() << file << ":" << line << ": no " << check;
}

INSTANTIATE_TEST_SUITE_P(Checks, Case, testing::ValuesIn(allCases()), [](const auto &info) {
  std::string name = info.param;
  std::replace_if(name.begin(), name.end(), [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
});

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
  EXPECT_EQ(findingsIn({inSource("test/cases/core/block-sizes.hip")}).front().explanation,
            "a block of 80x2 takes 3 wavefronts, with 32 idle lanes (17%)");
}

TEST(Fixes, NoEarlyReturnIsPutAboveABarrier) {
  EXPECT_TRUE(onlyFindingIn("test/cases/real/tile-prefix.bad.hip").fixes.empty());
  EXPECT_EQ(onlyFindingIn("test/cases/core/bounds-constant.hip").fixes.at(0).edits.at(0).text,
            "\n  if (tid >= N) return;");
}

TEST(Reruns, SizesAndTheGridFollowAVariable) {
  const std::string path = "test/cases/core/bounds-guard-too-late.cu";
  const Finding finding = onlyFindingIn(path);
  const Experiment experiment =
      llvm::cantFail(experimentWith(requestFor(inSource(path)), finding, {{"n", 2048}}));
  EXPECT_EQ(experiment.grid[0], 8);
  EXPECT_EQ(experiment.buffers.front().bytes, 8192);
  EXPECT_EQ(experiment.arguments.back().integer, 2048);
  EXPECT_EQ(
      llvm::toString(experimentWith(requestFor(inSource(path)), finding, {{"m", 1}}).takeError()),
      "the launch does not depend on 'm'; it depends on n");
}

} // namespace
} // namespace dcu
