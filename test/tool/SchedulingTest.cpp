// Workers, the choice of files, the cross-file join and the cache.

#include "test/tool/ToolFixture.h"

#include "support/Child.h"

#include <csignal>
#include <cstring>
#include <unistd.h>

namespace dcu {
namespace {

std::string failureOf(const ChildLimits &limits, llvm::function_ref<std::string()> work) {
  return toString(runInChild(limits, work).takeError());
}

size_t recurse(size_t depth) {
  volatile char frame[4096] = {};
  return depth == 0 ? 0 : recurse(depth - 1) + 1 + frame[0];
}

TEST(Child, ReturnsMoreBytesThanAPipeHolds) {
  const std::string bytes(3 << 20, '\0');
  EXPECT_TRUE(llvm::cantFail(runInChild({}, [&] { return std::string(bytes); })) == bytes);
}

TEST(Child, HasADeepStackThatStillEnds) {
  EXPECT_EQ(llvm::cantFail(runInChild({}, [] { return std::to_string(recurse(10000)); })), "10000");
  EXPECT_EQ(failureOf({}, [] { return std::to_string(recurse(1 << 20)); }),
            "crashed (Segmentation fault)");
}

TEST(Child, SaysWhyItFailed) {
  EXPECT_EQ(failureOf({}, []() -> std::string { _exit(0); }), "stopped early with exit status 0");
  EXPECT_EQ(failureOf({}, []() -> std::string { throw std::logic_error("no"); }),
            "stopped on an internal error: no");
  EXPECT_EQ(failureOf({.seconds = 0.1}, [] { return std::to_string(pause()); }),
            "took more than 0.1 s");
  EXPECT_EQ(failureOf({.megabytes = 100},
                      [] {
                        std::string large(150 << 20, 'x');
                        pause();
                        return large;
                      }),
            "needed more than 100 MB of memory");
}

using Workers = ToolTest;

TEST_F(Workers, ACrashFailsOneFileAndTheRestAreReported) {
  write("a.hip");
  write("b.hip").findings = {finding(at("b.hip", 1))};
  services.analyzer.analyze = [scripted = services.analyzer.analyze](auto &request) {
    if (request.path.ends_with("a.hip"))
      raise(SIGABRT);
    return scripted(request);
  };
  EXPECT_EQ(run({".", "--fail-on=never"}), 2);
  EXPECT_EQ(headlines(), "b.hip:1:1: warning\n");
  EXPECT_TRUE(has(errors, "error: a.hip: the analysis crashed (Aborted)\n"));
  run({"."});
  EXPECT_EQ(analysed, "a.hip ");
}

TEST_F(Workers, TheReportDoesNotDependOnWhoFinishesFirst) {
  for (const char *name : {"a.hip", "b.hip", "c.hip"}) {
    Finding shared = finding(at("k.h", 1));
    shared.explanation = name;
    write(name).findings = {finding(at(name, 1)), shared};
  }
  run({".", "-j1", "--no-cache", "--format=json"});
  const std::string serial = out;
  services.analyzer.analyze = [scripted = services.analyzer.analyze](auto &request) {
    usleep(request.path.ends_with("a.hip") ? 100000 : 0);
    return scripted(request);
  };
  run({"c.hip", "b.hip", "a.hip", "-j3", "--no-cache", "--format=json"});
  EXPECT_EQ(out, serial);
}

using FileChoice = ToolTest;

TEST_F(FileChoice, AFolderGivesItsGpuCodeOnce) {
  for (const char *name : {"A.CU", "src/b.cpp", ".git/c.hip", "build/d.hip", "notes.txt"})
    write(name);
  write("build/CMakeCache.txt");
  write("src/plain.cpp", "int f();\n");
  ASSERT_FALSE(llvm::sys::fs::create_link("..", "src/loop"));
  EXPECT_EQ(run({".", "src", "./A.CU"}), 0);
  EXPECT_EQ(analysed, "A.CU src/b.cpp ");
}

TEST_F(FileChoice, AFolderWithNoGpuCodeIsNotCalledClean) {
  write("src/plain.cpp", "int f();\n");
  EXPECT_EQ(run({"src"}), 2);
  EXPECT_EQ(errors, "dcu-lint: error: no HIP or CUDA code in src\n");
  EXPECT_EQ(run({"--subset", "src/plain.cpp"}), 0);
  EXPECT_EQ(analysed, "");
}

TEST_F(FileChoice, AnIncludedFileIsAnalysedAloneOnlyIfItWasNotRead) {
  write("read.cuh");
  write("skipped.cuh");
  write("program.cu", "int main() {}\n");
  write("test.cpp", "#include \"read.cuh\"\n#include \"skipped.cuh\"\n#include \"program.cu\"\n")
      .filesRead = {absolutePath("read.cuh"), absolutePath("program.cu")};
  run({"."});
  EXPECT_EQ(analysed, "program.cu test.cpp skipped.cuh ");
}

TEST_F(FileChoice, HeadersThatIncludeEachOtherAreStillAnalysed) {
  write("a.cuh", "#include \"b.cuh\"\n");
  write("b.cuh", "#include \"a.cuh\"\n");
  run({"."});
  EXPECT_EQ(analysed, "a.cuh b.cuh ");
}

TEST_F(FileChoice, ASubsetReadsAHeaderThroughItsIncluder) {
  write(".git/HEAD");
  write("include/k.cuh").findings = {finding(at("include/k.cuh", 1, 2))};
  FileReport &includer = write("src/main.hip", "#include <k.cuh>\n");
  includer.filesRead = {absolutePath("include/k.cuh")};
  includer.findings = {finding(at("src/main.hip", 1)), finding(at("include/k.cuh", 1, 3))};
  run({"--subset", "include/k.cuh"});
  EXPECT_EQ(headlines(), "include/k.cuh:1:3: warning\n");
}

/// A file that is given a foreign launch reports it on its first line.
class Join : public ToolTest {
protected:
  void SetUp() override {
    ToolTest::SetUp();
    services.analyzer.analyze = [scripted = services.analyzer.analyze](auto &request) {
      FileReport report = scripted(request);
      for (const auto &[key, calls] : request.imports.calls)
        report.findings = {finding(at(request.path, calls.encoded.size()))};
      if (!request.imports.gifts.empty())
        report.findings = {finding(at(request.path, 1))};
      return report;
    };
  }
  void define(const char *name) {
    write(name).summary.definitions["k()"] = {.isKernel = true, .launches = true};
  }
  void launch(const char *name) { write(name).summary.uses["k()"].calls.encoded = {name}; }
};

TEST_F(Join, EachProgramKeepsItsOwnKernel) {
  launch("one/app/main.hip");
  define("one/lib/deep/er/k.hip");
  launch("two/a.hip");
  launch("two/b.hip");
  define("two/k.hip");
  define("two/old/k.hip");
  run({"."});
  EXPECT_EQ(headlines(), "one/lib/deep/er/k.hip:1:1: warning\ntwo/k.hip:2:1: warning\n");
}

TEST_F(Join, EquallyNearKernelsGetNoLaunch) {
  launch("main.hip");
  define("a/k.hip");
  define("b/k.hip");
  EXPECT_EQ(run({"."}), 0);
}

TEST_F(Join, ASubsetDoesNotJoinPastAFileThatWasLeftOut) {
  write(".git/HEAD");
  launch("one/main.hip");
  define("one/k.hip");
  define("two/k.hip");
  EXPECT_EQ(run({"--subset", "one/main.hip", "two/k.hip"}), 0);
  EXPECT_EQ(run({"--subset", "one/main.hip", "one/k.hip"}), 1);
}

TEST_F(Join, ATimerAroundAnotherFilesFunctionFollowsTheNearestDefinition) {
  for (const char *name : {"one/main.hip", "two/main.hip"})
    write(name).summary.uses["step()"].isTimed = true;
  write("one/step.hip").summary.definitions["step()"].gift.unwaitedWork = at("one/step.hip", 1);
  write("two/step.hip").summary.definitions["step()"] = {};
  run({"."});
  EXPECT_EQ(headlines(), "one/main.hip:1:1: warning\n");
  EXPECT_EQ(run({"one/main.hip"}), 0);
}

TEST_F(Join, OnlyAFileWithNoOtherInItsRunIsAlone) {
  launch("main.hip");
  define("k.hip");
  std::vector<bool> areAlone;
  services.analyzer.prepare = [&](llvm::ArrayRef<const AnalysisRequest *> requests) {
    for (const AnalysisRequest *request : requests)
      areAlone.push_back(request->imports.isAlone);
  };
  EXPECT_EQ(run({"k.hip"}), 0);
  EXPECT_EQ(areAlone, std::vector{true});
  // What the cache holds of that run has no summary to join.
  EXPECT_EQ(run({"."}), 1);
  EXPECT_EQ(areAlone, (std::vector{true, false, false, false}));
}

TEST_F(Join, AChangedLaunchAnalysesItsKernelAgain) {
  launch("main.hip");
  define("k.hip");
  run({"."});
  EXPECT_EQ(run({"."}), 1);
  EXPECT_EQ(analysed, "");
  write("main.hip", "// changed\n").summary.uses["k()"].calls.encoded = {"another grid"};
  run({"."});
  EXPECT_EQ(analysed, "main.hip k.hip ");
}

class Cache : public ToolTest {
protected:
  void SetUp() override {
    ToolTest::SetUp();
    write("a.txt");
    FileReport &report = write("a.hip");
    report.findings = {finding(at("a.hip", 1))};
    report.findings[0].experiment = Experiment{.grid = {1, 2, 3}, .arguments = {{.fields = {{}}}}};
    report.filesRead = {absolutePath("a.hip"), absolutePath("a.txt")};
    report.filesAbsent = {absolutePath("absent.txt")};
    run({"a.hip"});
  }

  bool isHit(std::vector<const char *> arguments = {}) {
    arguments.insert(arguments.begin(), "a.hip");
    EXPECT_EQ(run(arguments), 1);
    EXPECT_EQ(headlines(), "a.hip:1:1: warning\n");
    return analysed.empty();
  }

  static std::string entryPath() {
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator entry(".cache", error), end; entry != end;
         entry.increment(error))
      if (llvm::StringRef(entry->path()).contains("llvmcache-"))
        return entry->path();
    return "";
  }
};

TEST_F(Cache, HoldsWhileTheContentDoes) {
  EXPECT_TRUE(isHit());
  write("a.txt");
  EXPECT_TRUE(isHit());
  for (const char *name : {"a.hip", "a.txt", "absent.txt"}) {
    write(name, "other\n");
    EXPECT_FALSE(isHit()) << name;
  }
}

TEST_F(Cache, DependsOnWhatWasAsked) {
  for (const char *option : {"-DN=1", "--target=sm_80", "--checks=-async-timing", "--no-cache"})
    EXPECT_FALSE(isHit({option})) << option;
  EXPECT_TRUE(isHit({"--strict"}));
}

TEST_F(Cache, ADamagedEntryIsAMiss) {
  const std::string good = read(entryPath());
  std::string flipped = good;
  flipped[good.find("wrong")] = 'W';
  for (const std::string &bad : {std::string(), good.substr(0, good.size() / 2), flipped}) {
    write(entryPath(), bad);
    EXPECT_FALSE(isHit());
    EXPECT_TRUE(isHit());
  }
}

TEST_F(Cache, AFolderThatCannotBeWrittenIsSilent) {
  EXPECT_FALSE(isHit({"--cache-dir=a.txt/below-a-file", "--quiet"}));
  EXPECT_EQ(errors, "");
}

TEST_F(Cache, AFileThatChangesDuringItsAnalysisIsNotStored) {
  write("a.hip", "first\n");
  const Analyzer scripted = services.analyzer;
  services.analyzer.analyze = [&](const AnalysisRequest &request) {
    usleep(30000);
    write("a.hip", "second\n");
    return scripted.analyze(request);
  };
  EXPECT_FALSE(isHit());
  services.analyzer = scripted;
  EXPECT_FALSE(isHit());
}

TEST_F(Cache, RunsAtTheSameTimeAgree) {
  const std::string expected = out;
  write("a.hip", read("a.hip") + "\n");
  runInChildren(
      16, 8, {},
      [&](size_t) {
        run({"a.hip"});
        return out;
      },
      [&](size_t, auto text) { EXPECT_EQ(llvm::cantFail(std::move(text)), expected); });
  EXPECT_TRUE(isHit());
}

} // namespace
} // namespace dcu
