#include "analysis/frontend/parse/PrecompiledHeader.h"
#include "support/Files.h"
#include "test/parse/Project.h"

#include <filesystem>
#include <sys/wait.h>
#include <unistd.h>

namespace dcu::test {
namespace {

class Precompiled : public Project {
protected:
  /// A process remembers its headers, so each use of the cache needs a new one.
  pid_t startUser() const {
    const pid_t child = fork();
    if (child == 0) {
      const auto bytes = precompiledHeader({.skipLibraryBodies = true}, pathOf("cache"));
      _exit(bytes && bytes->starts_with("CPCH") ? 0 : 1);
    }
    return child;
  }

  static bool succeeded(pid_t child) {
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
  }

  Strings storedHeaders() const {
    Strings paths;
    for (const auto &entry : std::filesystem::directory_iterator(pathOf("cache")))
      if (entry.path().extension() != ".lock")
        paths.push_back(entry.path());
    return paths;
  }
};

TEST_F(Precompiled, ChangesNoResult) {
  write("a.hip", R"(#include <hip/hip_fp16.h>
    #include <vector>
    #include "gone.h"
    template <class T> __global__ void k(T *p, int n) { p[min(n, 3)] = sqrtf(2) + UNKNOWN; }
    void run(half *p) { std::vector<int> v(3); k<<<v.size(), 64>>>(p, 1); lost<<<1, 1>>>(); })");
  const Outcome with = parse("a.hip");
  options.usePrecompiledHeaders = false;
  const Outcome without = parse("a.hip");
  EXPECT_EQ(with.file.launches, 1U);
  EXPECT_EQ(with.hostCode, without.hostCode);
  EXPECT_EQ(with.errorLines, without.errorLines);
  EXPECT_EQ(with.lostLaunchLines, without.lostLaunchLines);
  EXPECT_EQ(with.file.reasons, without.file.reasons);
}

TEST_F(Precompiled, NamesThatTheFileDidNotAskForDoNotBreakIt) {
  expectClean("ambiguous.hip", R"(#include <cstdio>
    using namespace std;
    const int count = 64;
    struct complex { float re, im; };
    __global__ void k(complex *p) {}
    void run() { k<<<1, count>>>(nullptr); })",
              1);
  expectClean("redefined.hip", "int read, pause; struct timezone { int hours; };", 0);
  expectClean("macro.hip", "enum Fault { EBUSY, EIO }; Fault f = EIO;", 0);
}

TEST_F(Precompiled, SurvivesRivalsAndCorruption) {
  const pid_t first = startUser();
  const pid_t second = startUser();
  EXPECT_TRUE(succeeded(first));
  EXPECT_TRUE(succeeded(second));
  ASSERT_EQ(storedHeaders().size(), 1U);
  const std::string path = storedHeaders().front();

  const auto written = std::filesystem::last_write_time(path);
  EXPECT_TRUE(succeeded(startUser()));
  EXPECT_TRUE(std::filesystem::last_write_time(path) == written);

  std::string flipped = llvm::cantFail(readFile(path));
  flipped[flipped.size() / 2] ^= 1;
  for (const std::string &damaged : {flipped, flipped.substr(0, 9)}) {
    llvm::cantFail(replaceFile(path, damaged));
    EXPECT_TRUE(succeeded(startUser()));
    EXPECT_TRUE(llvm::cantFail(readFile(path)) != damaged);
  }
}

TEST_F(Precompiled, WorksWhereNothingCanBeStored) {
  write("cache", "a file, where the folder should be");
  EXPECT_TRUE(succeeded(startUser()));
}

} // namespace
} // namespace dcu::test
