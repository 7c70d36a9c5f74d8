// Usage, configuration, and what becomes of raw findings on their way to the text report.

#include "test/tool/ToolFixture.h"

namespace dcu {
namespace {

using Usage = ToolTest;

TEST_F(Usage, EachMistakeGetsOneLine) {
  write("a.hip");
  const std::pair<std::vector<const char *>, const char *> mistakes[] = {
      {{"--checks=-*,out-of-bound"}, "unknown check 'out-of-bound'; did you mean 'out-of-bounds'?"},
      {{"--checks=timing"}, "did you mean 'async-timing'?"},
      {{"--checks=-*"}, "--checks leaves no check on"},
      {{"--target", "K100AI"}, "did you mean 'K100_AI'?"},
      {{"--format=jsno"}, "did you mean 'json'?"},
      {{"--fail-on=warn"}, "did you mean 'warning'?"},
      {{"--stirct"}, "did you mean '--strict'?"},
      {{"--strict=1"}, "does not take '='"},
      {{"-std=c++17"}, "compiler flags go after '--'"},
      {{"-j", "0"}, "-j needs a whole number above 0, not '0'"},
      {{"--output"}, "--output needs a value"},
      {{"--diff="}, "--diff needs a value"},
      {{"--output", "a.hip"}, "names a source file"},
      {{"--output", "no/report.txt"}, "in a folder that does not exist"},
      {{"--write-baseline", "a.hip"}, "a.hip is not a baseline"},
      {{"--baseline", "none.json"}, "cannot read none.json"},
      {{"-p", "."}, "-p needs a folder that holds compile_commands.json"},
      {{"--backend=sim"}, "--backend needs 'dcu-lint verify'"},
      {{"--set", "n"}, "--set needs NAME=INTEGER"},
      {{"--fix", "--write-baseline=b"}, "do not go together"},
  };
  for (auto [arguments, message] : mistakes) {
    arguments.insert(arguments.begin(), "a.hip");
    EXPECT_EQ(run(arguments), 2) << message;
    EXPECT_TRUE(has(errors, message));
    EXPECT_EQ(llvm::count(errors, '\n'), 1) << errors;
    EXPECT_EQ(out + analysed, "");
  }
  EXPECT_EQ(read("a.hip"), "__global__ void k();\n");
}

TEST_F(Usage, HabitsFromRuffWorkOrGetAHint) {
  write("a.hip");
  EXPECT_EQ(run({"check", "--output-format", "gitlab", "a.hip"}), 0);
  EXPECT_EQ(out, "[]\n");
  EXPECT_EQ(run({"--diff", "a.hip"}), 2);
  EXPECT_TRUE(has(errors, "use --fix-preview"));
}

TEST_F(Usage, TheExitStatusFollowsFailOn) {
  FileReport &report = write("a.hip");
  report.findings = {finding(at("a.hip", 1))};
  report.status = FileStatus::Partial;
  EXPECT_EQ(run({"a.hip"}), 1);
  EXPECT_TRUE(has(errors, "1 partial file"));
  EXPECT_EQ(run({"a.hip", "--fail-on=error"}), 0);
  EXPECT_EQ(run({"a.hip", "--fail-on=never"}), 0);
  EXPECT_EQ(run({"a.hip", "--fail-on=never", "--fail-on-partial"}), 2);
}

TEST_F(Usage, VerdictsReachTheReport) {
  write("a.hip").findings = {finding(at("a.hip", 1))};
  services.verify = [](const Options &options, Services::Lint lint) {
    llvm::Expected<LintResult> result = lint({});
    if (result)
      result->findings[0].verification =
          Verification{"confirmed", options.verify.backend,      "cpu",     "ran over",
                       {"a size"},  {{"threads", int64_t{240}}}, {"[##..]"}};
    return result;
  };
  EXPECT_EQ(run({"verify", "--backend", "sim", "a.hip"}), 1);
  EXPECT_TRUE(has(out, "= verify: confirmed by sim (cpu): ran over\n          [##..]\n"
                       "      = assumed: a size\n"));
  run({"verify", "--format=json", "a.hip"});
  EXPECT_TRUE(has(out, "\"threads\": 240"));
}

using Findings = ToolTest;

TEST_F(Findings, TheTextReportPointsAtTheCodeInTerminalColumns) {
  Finding one = finding(at("a.hip", 1, 15, 4), "out-of-bounds", Severity::Error);
  one.explanation = "n = 10";
  one.advice = "guard \033it";
  one.notes = {{at("a.hip", 2), "launched here"}};
  write("a.hip", "\t/* 中文 */ c[i] = 0;\r\nk();").findings = {one};
  run({"a.hip"});
  EXPECT_EQ(out, "a.hip:1:15: error: wrong [out-of-bounds]\n"
                 "    1 |         /* 中文 */ c[i] = 0;\n"
                 "      |                    ^~~~\n"
                 "      = why: n = 10\n"
                 "      = help: guard <U+001B>it\n"
                 "a.hip:2:1: note: launched here\n"
                 "    2 | k();\n"
                 "      | ^\n");
  run({"a.hip", "--color=always"});
  EXPECT_TRUE(has(out, "31merror: "));
}

TEST_F(Findings, OnePlaceIsReportedOnceAtItsWorst) {
  write("a.hip").findings = {finding(at("k.h", 10), "missing-bounds-check"), finding(at("k.h", 9))};
  write("b.hip").findings = {finding(at("k.h", 10), "out-of-bounds", Severity::Error),
                             finding(at("k.h", 9), "divergent-branch", Severity::Note)};
  run({"."});
  EXPECT_EQ(headlines(), "k.h:9:1: warning\nk.h:10:1: error\n");
  run({".", "--strict"});
  EXPECT_EQ(headlines(), "k.h:9:1: note\nk.h:9:1: warning\nk.h:10:1: error\n");
}

TEST_F(Findings, OnlyAFollowedLaunchOverridesThoseAboutTheKernelsText) {
  write("k.hip").findings = {finding(at("k.hip", 1))};
  reports["k.hip"].findings[0].unlessLaunched = "k";
  reports["k.hip"].findings[0].holdsForUnreadLaunch = true;
  write("main.hip").launchedKernels = {"k"};
  EXPECT_EQ(run({"k.hip", "main.hip"}), 1);
  reports["main.hip"].kernelVerdicts = {{.name = "k", .place = at("k.hip", 1), .isLaunched = true}};
  EXPECT_EQ(run({"k.hip", "main.hip", "--no-cache"}), 0);
}

TEST_F(Findings, ALaunchAnywhereDisprovesThoseThatRestOnNone) {
  write("k.hip").findings = {finding(at("k.hip", 1))};
  reports["k.hip"].findings[0].unlessLaunched = "k()";
  write("main.hip").launchedKernels = {"k()"};
  EXPECT_EQ(run({"k.hip"}), 1);
  EXPECT_EQ(run({"k.hip", "main.hip"}), 0);
  EXPECT_EQ(run({"k.hip", "--subset"}), 0);
}

TEST_F(Findings, AFoundStreamBlocksIfAllThatTheFilesMakeDo) {
  write("k.hip").findings = {finding(at("k.hip", 1))};
  reports["k.hip"].findings[0].unlessStreamsBlock = true;
  write("plain.hip").makesBlockingStream = true;
  write("loose.hip").makesNonBlockingStream = true;
  EXPECT_EQ(run({"k.hip"}), 1);
  EXPECT_EQ(run({"k.hip", "plain.hip"}), 0);
  EXPECT_EQ(run({"k.hip", "plain.hip", "loose.hip"}), 1);
}

TEST_F(Findings, NolintIsReadAsClangTidyReadsItButOnlyInComments) {
  FileReport &report = write("a.hip", "a; // NOLINT\n"
                                      "a; /* NOLINT(bugprone-x, out-*) */\n"
                                      "a; // NOLINT(async-timing)\n"
                                      "f(\"// NOLINT\");\n"
                                      "// NOLINTNEXTLINE(out-of-bounds): padded\n"
                                      "a;\n"
                                      "a; // NOLINTED, MY_NOLINT, NOLINT(), NOLINT(*,-out-*)\n"
                                      "// NOLINTBEGIN(out-of-bounds)\n"
                                      "a;\n"
                                      "// NOLINTEND(out-of-bounds)\n"
                                      "// NOLINT"
                                      "BEGIN\n"
                                      "a;\n");
  for (const unsigned line : {1, 2, 3, 4, 6, 7, 9, 12})
    report.findings.push_back(finding(at("a.hip", line)));
  report.findings.push_back(finding(at("a.hip", 3, 2)));
  report.findings.back().launch = at("a.hip", 1);
  run({"a.hip"});
  EXPECT_EQ(headlines(),
            "a.hip:3:1: warning\na.hip:4:1: warning\na.hip:7:1: warning\na.hip:12:1: warning\n");
  EXPECT_TRUE(has(errors, "a.hip:11: NOLINT"
                          "BEGIN has no"));
  EXPECT_TRUE(has(errors, "5 under NOLINT"));
}

TEST_F(Findings, ABaselineCountsAlikeLinesAndKeepsWhatWasNotLookedAt) {
  write("a.hip", "c[i];\n").findings = {finding(at("a.hip", 1))};
  write("b.hip").findings = {finding(at("b.hip", 1))};
  EXPECT_EQ(run({".", "--write-baseline=old.json"}), 0);
  EXPECT_EQ(run({"a.hip", "--write-baseline=old.json"}), 0);
  write("a.hip", "\n  c[i]; // moved\nc[i];\n").findings = {finding(at("a.hip", 2)),
                                                            finding(at("a.hip", 3))};
  EXPECT_EQ(run({".", "--baseline=old.json"}), 1);
  EXPECT_EQ(headlines(), "a.hip:3:1: warning\n");
}

using Configuration = ToolTest;

TEST_F(Configuration, AnErrorNamesTheLineAndTheKey) {
  write("a.hip");
  const std::pair<const char *, const char *> faults[] = {
      {"strict: true\nCheck: x\n",
       ".dcu-lint.yaml:2:1: unknown key 'Check'; did you mean 'checks'"},
      {"\ntarget: gfx9288\n", ":2:9: in 'target': unknown target 'gfx9288'; did you mean 'gfx928'"},
      {"target:\n", ":1:1: in 'target': expected one value"},
      {"severity:\n  async-timing: eror\n", ":2:17: in 'severity.async-timing': unknown severity"},
      {"checks:\n  - '-*'\n  - nope\n", ":3:5: in 'checks': unknown check 'nope'"},
      {"overrides:\n  - checks: '*'\n", ":2:5: in 'overrides': an override needs 'paths'"},
      {"overrides:\n  - path: x\n", ":2:5: in 'overrides': unknown key 'path'"},
      {"exclude: *.cu\n", ":1:1: in 'exclude': text that starts with '*' needs quotes"},
      {"exclude: '['\n", ":1:10: in 'exclude': bad pattern"},
      {"strict: maybe\n", ":1:9: in 'strict': expected true or false"},
      {"strict: true\nstrict: true\n", ":2:1: in 'strict': the key is given twice"},
      {"version: 2\n", ":1:10: in 'version': this dcu-lint reads only version 1"},
      {"- a\n", ":1:1: expected 'key: value' lines"},
      {"flags: [a\n", ".dcu-lint.yaml:"},
      {"flags: \"a\n", ".dcu-lint.yaml:"},
      {"\t:\xff{", ".dcu-lint.yaml:"},
  };
  for (const auto &[text, message] : faults) {
    write(".dcu-lint.yaml", text);
    EXPECT_EQ(run({"a.hip"}), 2) << text;
    EXPECT_TRUE(has(errors, message));
  }
  EXPECT_EQ(run({"a.hip", "--no-config"}), 0);
  write(".dcu-lint.yaml", "# nothing yet\n");
  EXPECT_EQ(run({"a.hip"}), 0);
}

TEST_F(Configuration, OverridesThenTheCommandLineHaveTheLastWord) {
  write(".dcu-lint.yaml", "checks: -*, out-of-bounds\n"
                          "target: K100_AI\n"
                          "flags: -Iinclude -DNAME='a b'\n"
                          "overrides:\n"
                          "  - paths: [src/old]\n"
                          "    checks: [async-timing]\n"
                          "    target: sm_80\n"
                          "    flags: [-isystem, old]\n");
  write("src/old/a.hip");
  write("src/new.hip");
  AnalysisRequest request;
  services.analyzer.prepare = [&](auto requests) { request = *requests.front(); };
  using Words = std::vector<std::string>;

  run({"src/new.hip"});
  EXPECT_EQ(request.checks, Words{"out-of-bounds"});
  EXPECT_EQ(request.compile.target.name, "gfx928");
  run({"src/old/a.hip", "--checks=-out-*", "-D", "X", "--", "-O2"});
  EXPECT_EQ(request.checks, Words{"async-timing"});
  EXPECT_EQ(request.compile.target.name, "sm_80");
  EXPECT_EQ(request.compile.flags, (Words{"-I" + absolutePath("include"), "-DNAME=a b", "-isystem",
                                          absolutePath("old"), "-DX", "-O2"}));
  run({"src/old/a.hip", "--target=gfx906"});
  EXPECT_EQ(request.compile.target.name, "gfx906");
}

TEST_F(Configuration, ExcludesHoldForNamedFilesAndIncludedOnes) {
  write(".dcu-lint.yaml", "exclude: [vendor/, '*.gen.cu', src/**/old.hip]\n");
  for (const char *name : {"x/vendor/k.cuh", "x/a.gen.cu", "src/old.hip", "src/a/b/old.hip"})
    write(name);
  write("x/src/old.hip").findings = {finding(at("x/vendor/k.cuh", 1))};
  write("tests/t.hip");
  EXPECT_EQ(run({".", "src/old.hip", "--exclude=./tests"}), 0);
  EXPECT_EQ(analysed, "x/src/old.hip ");
}

} // namespace
} // namespace dcu
