#include "analysis/frontend/parse/Flags.h"
#include "test/parse/Project.h"

namespace dcu::test {
namespace {

class Commands : public Project {
protected:
  Flags flagsOf(const std::string &command) {
    const Strings words = splitCommand(command);
    Flags flags;
    flags.addCompiler(words.front());
    flags.add(llvm::ArrayRef(words).drop_front(), root, dependencies);
    return flags;
  }

  std::string entry(const std::string &file, const std::string &command) const {
    return R"({"directory": ")" + root + R"(", "file": ")" + file + R"(", "command": ")" + command +
           "\"}";
  }

  Dependencies dependencies;
};

TEST_F(Commands, UnderstandsDtk) {
  const Flags flags = flagsOf("hipcc -O3 --offload-arch=gfx1100 --offload-arch=gfx928:sramecc+ "
                              "-mllvm -support-768-vgprs=true "
                              "--gpu-max-threads-per-block=512 -I inc -std=c++20 -c a.cpp -o a.o");
  EXPECT_EQ(flags.target->name, "gfx928");
  EXPECT_TRUE(flags.compiledByDtk);
  EXPECT_EQ(flags.maxThreadsPerBlock, 512U);
  EXPECT_EQ(flags.includeFolders, Strings{pathOf("inc")});
  EXPECT_EQ(flags.standard, 20U);
  EXPECT_EQ(flags.verbatim.back(), "-std=c++20");
  EXPECT_TRUE(flagsOf("/public/software/dtk-24.04/bin/hipcc a.cpp").compiledByDtk);
  EXPECT_FALSE(flagsOf("/opt/rocm/bin/hipcc --offload-arch=gfx906 a.cpp").compiledByDtk);
}

TEST_F(Commands, UnderstandsNvcc) {
  write("includes.rsp", "-Ia,b -isystem=sys @includes.rsp");
  const Flags flags = flagsOf("nvcc -gencode arch=compute_80,code=sm_80 -Xcompiler -fPIC,-DHOST=1 "
                              "--options-file includes.rsp");
  EXPECT_EQ(flags.dialect, Dialect::Cuda);
  EXPECT_EQ(flags.cudaArchitecture, 800U);
  EXPECT_FALSE(flags.target);
  EXPECT_EQ(flags.macros.at(0).text, "HOST=1");
  EXPECT_EQ(flags.includeFolders.at(1), pathOf("b"));
  EXPECT_EQ(flags.systemIncludeFolders.at(0), pathOf("sys"));
}

TEST_F(Commands, MacrosComeAfterTheLibrariesAndAssertionsStay) {
  write("forced.h", "constexpr int forced = 3;");
  options.flags = {"-Dvector=7",   "-D",       "TWICE(x)=2*x",     "-DGONE",  "-UGONE",
                   "-DNDEBUG",     "-include", pathOf("forced.h"), "--genco", "-Xarch_gfx936",
                   "-fplugin=x.so"};
  const Outcome outcome = parse("a.hip", "#include <cassert>\n#ifndef GONE\nint a = TWICE(vector) "
                                         "+ forced;\n#endif\nvoid f() { assert(a); }");
  EXPECT_EQ(outcome.file.reasons, Strings());
  EXPECT_TRUE(has(outcome.hostCode, "inta=2*7+forced"));
  EXPECT_TRUE(has(outcome.hostCode, "__assert_fail"));
}

TEST_F(Commands, TheUsersTargetWinsOverTheCommands) {
  options.flags = {"--offload-arch=gfx936"};
  EXPECT_EQ(parse("a.hip", "").file.target.name, "gfx936");
  options.target = *findTarget("K100");
  EXPECT_EQ(parse("a.hip").file.target.name, "gfx926");
}

TEST_F(Commands, FindsTheDatabaseAndLendsItsFlagsToHeaders) {
  const std::string database =
      write("build/compile_commands.json",
            "[" + entry("src/host.cpp", "g++ -DN=1 -c src/host.cpp") + "," +
                entry("far/b.cpp", "hipcc -DN=2 -c far/b.cpp") + "," +
                entry("src/a.cpp", "ccache dcc -DN=3 -c src/a.cpp") + "]");
  EXPECT_EQ(parse("far/b.cpp", "int n = N;").hostCode, "intn=2");
  const Outcome header = parse("src/k.h", "#pragma once\nint n = N;");
  EXPECT_EQ(header.hostCode, "intn=3");
  EXPECT_TRUE(header.file.compiledByDtk);
  EXPECT_TRUE(llvm::is_contained(header.file.filesRead, database));
  EXPECT_TRUE(llvm::is_contained(header.file.filesAbsent, pathOf("src/compile_commands.json")));
}

TEST_F(Commands, ABrokenDatabaseIsFatalOnlyWhenTheUserNamedIt) {
  write("compile_commands.json", "[{");
  EXPECT_TRUE(has(parse("a.hip", "").file.reasons.at(0), "ignored"));
  options.buildDirectory = root;
  EXPECT_TRUE(has(parse("a.hip").failure, "compile_commands.json"));
}

TEST_F(Commands, FindsTheProjectsOwnHeaders) {
  write("lib/deep/include/lib/size.h", "#pragma once\n#include \"unit.h\"\nint size = unit;");
  write("lib/deep/include/lib/unit.h", "int unit;");
  const Outcome outcome = parse("app/a.hip", "#include <lib/size.h>\n#include \"lib\\size.h\"\n");
  EXPECT_EQ(outcome.file.reasons, Strings());
  EXPECT_EQ(outcome.hostCode, "intunitintsize=unit");
}

TEST_F(Commands, LeavesAnAmbiguousHeaderMissingUnlessABuildFileChooses) {
  write("one/config.h", "int one;");
  write("two/config.h", "int two;");
  const std::string source = "#include \"config.h\"\n";
  EXPECT_EQ(parse("app/a.hip", source).file.reasons, Strings{"missing header 'config.h'"});
  write("make/Makefile", "TOP := ..\n# -I../one\nFLAGS += -O2 \\\n  -I$(TOP)/two\n");
  EXPECT_EQ(parse("make/a.hip", source).hostCode, "inttwo");
  write("cmake/CMakeLists.txt",
        "target_include_directories(a PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/../one)");
  EXPECT_EQ(parse("cmake/a.hip", source).hostCode, "intone");
}

TEST_F(Commands, TakesABuildFilesMacrosOnlyWhenTheFileNeedsThem) {
  write("Makefile", "CFLAGS = -Dreal=double\n");
  EXPECT_EQ(parse("a.hip", "int real;").hostCode, "intreal");
  const Outcome outcome = parse("b.hip", "real x;");
  EXPECT_EQ(outcome.hostCode, "doublex");
  EXPECT_EQ(outcome.file.reasons, Strings{"took -Dreal=double from the project's build files"});
}

TEST_F(Commands, TakesABuildFilesSwitchOnlyWhenItHidesAllTheGpuCode) {
  write("Makefile", "CFLAGS = -DUSE_GPU -DDEBUG\n");
  const std::string kernel = "__global__ void k() {}\n";
  EXPECT_EQ(parse("a.hip", "#ifdef USE_GPU\n" + kernel + "#endif\n").file.reasons,
            Strings{"took -DUSE_GPU from the project's build files"});
  EXPECT_EQ(parse("b.hip", "#ifdef USE_GPU\nint a;\n#endif\n" + kernel).file.reasons, Strings());
  EXPECT_EQ(parse("c.hip", "#ifdef USE_GPU\nint a;\n#endif\n").hostCode, "");
  EXPECT_EQ(parse("d.hip", "#ifdef DEBUG\n" + kernel + "#endif\n").file.reasons,
            Strings{"all its GPU code is under a condition that is false: try -DDEBUG (it is read "
                    "with that)"});
}

TEST_F(Commands, TakesAMakefilesPlatformSwitchForHipCodeThatIsGivenNoFlags) {
  write("Makefile", "CFLAGS = -DUSE_ROCM\n");
  const std::string source = "#ifdef USE_ROCM\nint amd;\n#else\nint other;\n#endif\n";
  EXPECT_EQ(parse("a.hip", source).hostCode, "intamd");
  EXPECT_EQ(parse("a.cu", "#include <cuda_runtime.h>\n" + source).hostCode, "intother");
  options.flags = {"-DOWN"};
  EXPECT_EQ(parse("a.hip", source).hostCode, "intother");
}

TEST_F(Commands, ABuildFilesFolderCanHideASystemHeader) {
  write("app/Makefile", "CFLAGS = -I../shared\n");
  write("shared/complex.h", "typedef float2 Complex;");
  EXPECT_EQ(parse("app/a.hip", "#include \"complex.h\"\nComplex z;").errorLines, Lines());
}

TEST_F(Commands, ReadsAgainstARealInstallation) {
  options.sdkDirectory = root;
  EXPECT_TRUE(has(parse("a.hip", "").failure, "no include/hip/hip_runtime.h"));
  // Debian's libamdhip64-dev. Only the real headers have `hipDeviceArch_t`.
  options.sdkDirectory = "/usr";
  expectClean("a.hip", R"(#include <hip/hip_runtime.h>
    __global__ void k(float *p) { p[threadIdx.x] = __shfl_down(sqrtf(p[0]), 1); }
    void run(float *p, hipDeviceArch_t) { hipLaunchKernelGGL(k, 1, 64, 0, 0, p); })",
              1);
}

} // namespace
} // namespace dcu::test
