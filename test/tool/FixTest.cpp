#include "test/tool/ToolFixture.h"

#include "tool/fix/UnifiedDiff.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

#include <random>

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

/// Offers the scripted fixes for as long as `a.hip` has its first bytes.
class Fixes : public ToolTest {
protected:
  void offer(const std::string &bytes, const std::vector<std::vector<Edit>> &fixes,
             const std::string &risk = "") {
    FileReport report;
    for (const std::vector<Edit> &edits : fixes) {
      report.findings.push_back(finding(at("a.hip", report.findings.size() + 1)));
      report.findings.back().fixes = {{"mend", edits, risk}};
    }
    write("a.hip", bytes);
    services.analyzer.analyze = [=](const AnalysisRequest &) {
      return read("a.hip") == bytes ? report : FileReport();
    };
  }

  static bool patch(llvm::StringRef diff) {
    llvm::cantFail(replaceFile("change.diff", diff));
    const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("patch");
    return program && llvm::sys::ExecuteAndWait(*program, {"patch", "-s", "-p1", "--binary",
                                                           "--fuzz=0", "-i", "change.diff"}) == 0;
  }
};

TEST_F(Fixes, KeepTheEncodingAndTheLineEnds) {
  using namespace std::string_literals;
  // The `x` is at byte 11 of the decoded line in each.
  const std::pair<std::string, std::string> files[] = {
      {"/*\xD6\xD0\xCE\xC4*/x\r\n", "/*\xD6\xD0\xCE\xC4*/y\r\nz\r\n"},
      {"/*caf\xE9s*/x\n", "/*caf\xE9s*/y\nz\n"},
      {"\xEF\xBB\xBF/*中文*/x", "\xEF\xBB\xBF/*中文*/y\nz"},
      {"\xFF\xFE/\0*\0\x2D\x4E\x87\x65*\0/\0x\0\r\0\n\0"s,
       "\xFF\xFE/\0*\0\x2D\x4E\x87\x65*\0/\0y\0\r\0\n\0z\0\r\0\n\0"s}};
  for (const auto &[before, after] : files) {
    offer(before, {{{at("a.hip", 1, 11), "y\nz"}}});
    EXPECT_EQ(run({"--fix", "a.hip"}), 0) << errors;
    EXPECT_EQ(read("a.hip"), after);
    if (before.starts_with("\xFF"))
      continue;
    write("a.hip", before);
    EXPECT_EQ(run({"--fix-preview", "a.hip"}), 1);
    EXPECT_EQ(read("a.hip"), before);
    EXPECT_TRUE(patch(out));
    EXPECT_EQ(read("a.hip"), after);
  }
}

TEST_F(Fixes, AreTakenWholeOrNotAtAll) {
  const Edit guard{at("a.hip", 1, 1, 0), "guard;"};
  offer("abc\ndef\nghi\n", {{guard, {at("a.hip", 2), "D"}},
                            {guard, {at("a.hip", 2, 3), "F"}},
                            {{at("a.hip", 3), "G"}, {at("a.hip", 2, 1, 2), "collides"}},
                            {{at("a.hip", 3, 3), "I"}, {at("a.hip", 9), "nowhere"}}});
  run({"--fix", "a.hip"});
  EXPECT_EQ(read("a.hip"), "guard;abc\nDeF\nghi\n");
  EXPECT_TRUE(has(errors, "fixed 2 findings"));
}

TEST_F(Fixes, KeepTheModeAndSymbolicLinks) {
  write("real.txt");
  ASSERT_FALSE(fs::create_link("real.txt", "a.hip"));
  offer("x\n", {{{at("a.hip", 1), "y"}}});
  ASSERT_FALSE(fs::setPermissions("real.txt", fs::perms(0751)));
  run({"--fix", "a.hip"});
  EXPECT_EQ(read("real.txt"), "y\n");
  EXPECT_EQ(*fs::getPermissions("real.txt"), fs::perms(0751));
  EXPECT_TRUE(fs::is_symlink_file("a.hip"));
}

TEST_F(Fixes, ThatNeedAReadOnlyFileChangeNothing) {
  write("k.h", "x\n");
  ASSERT_FALSE(fs::setPermissions("k.h", fs::all_read));
  offer("x\n", {{{at("a.hip", 1), "y"}, {at("k.h", 1), "y"}}});
  EXPECT_EQ(run({"--fix", "a.hip"}), 2);
  EXPECT_EQ(read("a.hip") + read("k.h"), "x\nx\n");
  EXPECT_TRUE(has(errors, "cannot fix k.h: it is read-only"));
}

TEST_F(Fixes, ThatAreUnsafeAreShownAndWaitForTheirFlag) {
  offer("x\n", {{{at("a.hip", 1), "y"}}}, "it may do harm");
  EXPECT_EQ(run({"--fix", "a.hip"}), 1);
  EXPECT_EQ(read("a.hip"), "x\n");
  EXPECT_TRUE(has(out, "--unsafe-fixes: mend (unsafe: it may do harm)"));
  EXPECT_TRUE(has(errors, "--fix --unsafe-fixes can mend 1 finding"));
  for (const char *format : {"--format=json", "--format=sarif"}) {
    run({format, "a.hip"});
    EXPECT_TRUE(has(out, R"("applicability": "unsafe")"));
  }
  EXPECT_EQ(run({"--fix", "--unsafe-fixes", "a.hip"}), 0);
  EXPECT_EQ(read("a.hip"), "y\n");
}

TEST_F(Fixes, AreWrittenOnlyIfTheResultCompilesLosesTheFindingAndGainsNone) {
  // Each lower-case line is a finding, whose fix says what becomes of it.
  const std::map<std::string, std::string> fixes = {
      {"a", "MENDED\nLONGER"}, {"b", "BROKEN"}, {"c", "stays"}, {"d", "WORSE"}, {"e", "MENDED"}};
  write("a.hip", "a\nb\nc\nd\ne\n");
  services.analyzer.analyze = [&](const AnalysisRequest &request) {
    FileReport report;
    const std::string text = read("a.hip");
    unsigned number = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      const Place place = at("a.hip", ++number);
      report.compileErrors += line == "BROKEN";
      if (line == "WORSE" && llvm::is_contained(request.checks, "shared-race"))
        report.findings.push_back(finding(place, "shared-race"));
      if (!line.empty() && llvm::isLower(line.front()))
        report.findings.push_back(finding(place));
      if (fixes.contains(line.str()))
        report.findings.back().fixes = {{"mend", {{place, fixes.at(line.str())}}}};
    }
    return report;
  };
  EXPECT_EQ(run({"--fix", "--checks=-shared-race", "a.hip"}), 1);
  EXPECT_EQ(read("a.hip"), "MENDED\nLONGER\nb\nc\nd\nMENDED\n");
  EXPECT_TRUE(has(errors, "a.hip:3: not fixed: a.hip would not compile"));
  EXPECT_TRUE(has(errors, "a.hip:4: not fixed: the finding would remain"));
  EXPECT_TRUE(has(errors, "a.hip:5: not fixed: it would bring shared-race to a.hip:5"));
  EXPECT_TRUE(has(errors, "fixed 2 findings"));
  EXPECT_FALSE(has(out, "--fix"));
}

TEST_F(Fixes, ADiffOfRandomEditsPatchesToTheSameText) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937 random(1);
  const auto randomText = [&](size_t length) {
    std::string text;
    std::generate_n(std::back_inserter(text), length, [&] { return "ab\n"[random() % 3]; });
    return text;
  };
  for (int round = 0; round < 150; ++round) {
    const std::string text = randomText(1 + random() % 120);
    std::vector<Splice> splices;
    for (size_t at = random() % 9; at <= text.size(); at = splices.back().end + random() % 40)
      splices.push_back({at, std::min(at + random() % 4, text.size()), randomText(random() % 4)});
    const std::string hunks = diffHunks(text, splices);
    write("a.hip", text);
    ASSERT_TRUE(hunks.empty() || patch("--- a/a.hip\n+++ b/a.hip\n" + hunks)) << hunks;
    ASSERT_EQ(read("a.hip"), applySplices(text, splices)) << hunks;
  }
}

} // namespace
} // namespace dcu
