#include "test/parse/Project.h"

#include "clang/AST/DeclBase.h"

namespace dcu::test {
namespace {

using Recovery = Project;

TEST_F(Recovery, TemplatesAreInstantiatedAfterAMissingHeader) {
  const Outcome outcome = parse("a.hip", R"(#include "gone.h"
    template <class T> __global__ void k(T *p) { p[0] = T(7); }
    void run(short *p) { log(Level::Info); k<<<1, 64>>>(p); })");
  EXPECT_EQ(outcome.file.reasons.at(0), "missing header 'gone.h'");
  EXPECT_EQ(outcome.errorLines, Lines{3});
  EXPECT_TRUE(has(outcome.hostCode, "p[0]=short(7)"));
  EXPECT_TRUE(llvm::is_contained(outcome.file.filesAbsent, pathOf("gone.h")));
}

TEST_F(Recovery, UnknownNamesLoseNothingButEachMentionIsAnError) {
  const Outcome outcome = parse("a.hip", R"(__global__ void k(Cell *cells, Settings s, int n) {
      int i = threadIdx.x;
      if (i < LIMIT) cells[i].mass = 0;
    }
    void run(Cell *cells, int n) {
      Settings s;
      k<<<BLOCKS * 2, 64>>>(cells, s, n);
      hipLaunchKernelGGL(k, BLOCKS, dim3(THREADS), 0, stream, (Cell *)buffer, s, n);
    })");
  EXPECT_EQ(outcome.errorLines, (Lines{1, 3, 5, 6, 7, 8}));
  EXPECT_EQ(outcome.file.launches, 2U);
  EXPECT_TRUE(outcome.file.lostKernels.empty());
  EXPECT_EQ(outcome.file.reasons.at(0),
            "the grid or block of the launch at a.hip:7 does not compile");
  EXPECT_TRUE(has(outcome.file.reasons.back(), "a.hip:1: unknown type name 'Cell'"));
}

TEST_F(Recovery, ADependentTypeWithoutTypenameLosesNothing) {
  const Outcome outcome = parse("a.hip", R"(template <class T> struct Grid {
      void find() { T::Inner::Entry entry; }
    };
    __global__ void k() {})");
  EXPECT_TRUE(outcome.file.lostKernels.empty());
}

TEST_F(Recovery, AnUndeclaredTemplateMayTakeNumbers) {
  const Outcome outcome = parse("a.hip", R"(__global__ void a(lib::View<2> v) {}
    __global__ void b(lib::View<float, 2, 3> v) {}
    __global__ void c(lib::View<2, float> v) {})");
  EXPECT_TRUE(outcome.file.lostKernels.empty());
}

TEST_F(Recovery, ReportsWhatIsLost) {
  const Outcome outcome = parse("a.hip", R"(__global__ void declared(lib::View<1, int, 2> v);
    __global__ void defined(lib::View<1, int, 2> v) {}
    __global__ void fine(int n) {}
    void run() {
      fine<<<1, 64>>>(1);
      fine<<<1, 64>>>(1 +);
      elsewhere<<<1, 64>>>();
    })");
  EXPECT_EQ(outcome.file.launches, 1U);
  EXPECT_EQ(outcome.lostLaunchLines, (Lines{6, 7}));
  ASSERT_EQ(outcome.file.lostKernels.size(), 1U);
  EXPECT_EQ(outcome.file.lostKernels[0].line, 2U);
}

TEST_F(Recovery, CountsALaunchOnceForEachPlaceThatItIsWritten) {
  expectClean("a.hip", R"(template <class T> __global__ void k() {}
    #define BOTH(...) { using T = int; __VA_ARGS__; } { using T = float; __VA_ARGS__; }
    #define LAUNCH k<int><<<1, 64>>>()
    template <class T> void generic() { k<T><<<1, 64>>>(); }
    void run() { BOTH(k<T><<<1, 64>>>()); LAUNCH; LAUNCH; generic<int>(); generic<char>(); })",
              4);
}

TEST_F(Recovery, AnErrorInALibrarysTemplateIsPlacedAtItsUse) {
  EXPECT_EQ(parse("a.hip", "#include <vector>\n\nstd::vector<int &> v;").errorLines, Lines{3});
}

TEST_F(Recovery, ToleratesWhatNvccAccepts) {
  expectClean("a.cu", R"(
    template <class T> struct Box { template <int N> __device__ T get(); };
    template <class T> __global__ void k(Box<T> box, T *p, size_t n) {
      T value = box.template get<1>();
      register unsigned lane;
      asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
      asm("ld.global.f32 %0, [%1];" : "=f"(value) : "l"(p));
      asm("st.global.f32 [%0], %1;" :: "l"(p) "f"(value));
      int2 narrowed = {n, n};
      if (lane) goto end;
      int skipped = 1;
      #pragma unroll
      p[lane] = value;
    end:;
    }
    #if __CUDA_ARCH__ > 0
    #endif
    void run(float *p) { k<<<1, 64>>>(Box<float>(), p, 1); })",
              1);
}

TEST_F(Recovery, ToleratesDtksBuiltins) {
  expectClean("a.hip", R"(typedef float Four __attribute__((ext_vector_type(4)));
    template <class T> __global__ void k(Four *p, T a) {
      p[0] = __builtin_amdgcn_mmac_f32_16x16x4f32(a, a, p[0]);
      int lane = __builtin_hcu_lane() , first = __builtin_amdgcn_readfirstlane(lane);
    }
    void run(Four *p) { k<<<1, 64>>>(p, 1.0f); })",
              1);
}

TEST_F(Recovery, MovesToCpp20WhenTheFileUsesIt) {
  const Outcome outcome = parse("a.hip", "#include <span>\nstd::span<int> view;");
  EXPECT_EQ(outcome.file.reasons, Strings());
  EXPECT_EQ(outcome.file.commandFlags, Strings{"-std=c++20"});
}

TEST_F(Recovery, RunsTheDevicePassOnlyWhenTheCodeTestsItsMacros) {
  EXPECT_FALSE(
      parse("a.hip", "// Not for __gfx906__.\n#ifdef __CUDA_ARCH__\n#endif\n").file.device);
  options.target = *findTarget("K100_AI");
  const Outcome hip = parse("b.hip", "#if defined(__gfx928__) && __GFX9__ && !__gfx906__\nint "
                                     "onDevice;\n#else\nint onHost;\n#endif\n");
  EXPECT_EQ(hip.hostCode, "intonHost");
  EXPECT_EQ(hip.deviceCode, "intonDevice");
  options.flags = {"-arch=sm_86"};
  const Outcome cuda = parse("c.cu", "#if defined(__CUDACC__) && !defined(__HIPCC__) && \\\n "
                                     "__CUDA_ARCH__\nint a = __CUDA_ARCH__;\n#endif\n");
  EXPECT_EQ(cuda.deviceCode, "inta=860");
}

TEST_F(Recovery, PlacesMacroArgumentsWhereTheyAreWrittenAndBodiesAtTheirUse) {
  const std::string path = write(
      "a.hip",
      "#define SAME(x) x\n#define DECLARE(x) int x = 1\n"
      "int plain = 12;\nSAME(SAME(int inner));\n  DECLARE(made);\nSAME(int) half = SAME(2);\n");
  std::vector<Place> places;
  llvm::cantFail(parseFile(path, options, [&](const ParsedFile &file) {
    for (const clang::Decl *declaration : file.host.declarations)
      places.push_back(placeOf(*file.host.context, declaration->getSourceRange()));
  }));
  EXPECT_EQ(
      places,
      (std::vector<Place>{
          {path, 3, 1, 3, 15}, {path, 4, 11, 4, 20}, {path, 5, 3, 5, 16}, {path, 6, 1, 6, 25}}));
}

} // namespace
} // namespace dcu::test
