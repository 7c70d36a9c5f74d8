#include "runtime-verify/device/DeviceBackend.h"
#include "runtime-verify/experiment/Judge.h"
#include "test/verify/Fixture.h"

#include <cstring>

namespace dcu {
namespace {

using Extraction = ExperimentTest;
using RealHipcc = ExperimentTest;

template <typename Value> Value valueAt(const Image &image, size_t offset) {
  Value value;
  std::memcpy(&value, &image.bytes.at(offset), sizeof value);
  return value;
}

/// Much of what real kernels lean on, among host code that no extract may take along.
constexpr const char *MixedProgram = R"(
#include "shapes.h"
#include <hip/hip_fp16.h>
#include <iostream>
#include <limits>
#include <missing/library.h>
#include <vector>
static std::vector<int> hostTable = library::load();
struct Logger { Logger() { std::cout << "static constructor"; } } logger;
typedef struct { unsigned low : 4, high : 4; } Nibbles;
enum class Mode { Sum, Largest };
__constant__ float weights[4];
extern "C" __device__ float halve(float);
__device__ float unusedHelper(float x) { return library::magic(x); }
__global__ void otherKernel() {}
namespace app {
using namespace shapes;
template <class T> struct Start { static constexpr T value = 0; };
template <> struct Start<float> { static constexpr float value = std::numeric_limits<float>::lowest(); };
namespace {
template <class T, Mode How, class Op>
__global__ void __launch_bounds__(256) fold(Plane<T> plane, Nibbles *codes, __half *small, Op op) {
  extern __shared__ float staged[];
  float best = Start<T>::value;
#pragma unroll
  for (int k = 0; k < 4; ++k) best = op(best, plane.at(k, threadIdx.x) * weights[k]);
  const float4 quad = make_float4(best, 1, 2, 3) * SCALE;
  staged[threadIdx.x] = __shfl_down(quad.x, 1) + codes->low + __half2float(small[0]);
  __syncthreads();
  if (threadIdx.x % 2) atomicAdd(&plane.at(0, 0), halve(staged[0]));
}
}
void run(Plane<float> plane) {
  struct Larger { __device__ float operator()(float a, float b) const { return a > b ? a : b; } };
  fold<float, Mode::Largest><<<1, 64, 256>>>(plane, nullptr, nullptr, Larger());
}
}
extern "C" __device__ float halve(float x) { return x / 2; }
int main() {}
)";

constexpr const char *ShapesHeader = R"(
#include <string>
namespace shapes {
template <class T> class Plane {
public:
  explicit Plane(const std::string &path) { openOnHost(path); }
  __host__ __device__ T &at(int row, int column) const;
private:
  void openOnHost(const std::string &path);
  T *cells;
  int columns;
};
template <class T> __host__ __device__ T &Plane<T>::at(int row, int column) const {
  return cells[row * columns + column];
}
}
)";

constexpr const char *FoldKey = "app::(anonymous namespace)::fold<float, Mode::Largest, Larger>"
                                "(shapes::Plane<float>, Nibbles *, __half *, Larger)";

TEST_F(Extraction, LeavesTheHostProgramBehind) {
  write("shapes.h", ShapesHeader);
  program(MixedProgram, FoldKey);
  options.flags = {"-DSCALE=0.125f"};
  const PreparedExperiment ready = prepared(Question::LaneUse);
  for (const char *absent :
       {"hostTable", "Logger", "unusedHelper", "otherKernel", "main", "library", "openOnHost",
        "<iostream>", "<vector>", "<string>", "SCALE"})
    EXPECT_FALSE(contains(ready.extract.source, absent)) << absent << ready.extract.source;
  for (const char *present : {"<limits>", "hip_fp16.h", "0.125f", "unroll", "return x / 2;"})
    EXPECT_TRUE(contains(ready.extract.source, present)) << present << ready.extract.source;
  EXPECT_EQ(ready.assumptions.front(), "'weights' is zero, since the host program does not run");
}

TEST_F(RealHipcc, BuildsTheGuardedAndTheTimedHarnessForGfx906) {
  write("shapes.h", ShapesHeader);
  program(MixedProgram, FoldKey);
  options.flags = {"-DSCALE=0.125f"};
  experiment.operation = placeOf("if (threadIdx.x % 2)");
  EXPECT_EQ(buildErrors(Toolkit::Hip, Question::Divergence), "");
}

TEST_F(RealHipcc, ReportsThatNoDeviceAnswers) {
  if (hasDriver(Toolkit::Hip))
    GTEST_SKIP() << "this machine has a GPU driver";
  const std::string cause = toString(makeDeviceBackend(Toolkit::Hip, options, {}).takeError());
  EXPECT_TRUE(contains(cause, "no device answers")) << cause;
}

TEST_F(Extraction, LaysOutStructsAndFillsWhatIsOpen) {
  program(R"(struct Base { short rows; };
             struct Job : Base { double scale; int steps[2]; float *out; unsigned bits : 5; };
             __global__ void work(Job job, int **lists) {})",
          "work(Job, int **)");
  Argument out = buffer("out", 10);
  out.integer = 8;
  Argument steps = record({integer(-3, "1")});
  steps.name = "steps";
  experiment.arguments = {record({integer(7, "rows"), steps, out, integer(21, "bits")})};
  const PreparedExperiment ready = prepared(Question::LaneUse);
  const Image &job = ready.arguments.at(0);
  EXPECT_EQ(job.bytes.size(), 40U);
  EXPECT_EQ(valueAt<short>(job, 0), 7);
  EXPECT_EQ(valueAt<double>(job, 8), 0.75);
  EXPECT_EQ(valueAt<int>(job, 20), -3);
  EXPECT_EQ(valueAt<int>(job, 32), 21);
  ASSERT_EQ(job.pointers.size(), 1U);
  EXPECT_EQ(job.pointers[0].at, 24);
  EXPECT_EQ(job.pointers[0].offset, 8);
  EXPECT_EQ(ready.assumptions.at(0),
            "the finding leaves these arguments open: job.scale = 0.75, job.steps[0] = 4");

  ASSERT_EQ(ready.buffers.size(), 3U);
  EXPECT_GE(valueAt<float>(ready.buffers[0].pattern, 0), 0.25F);
  EXPECT_EQ(ready.buffers[1].pattern.pointers.at(5).buffer, 2);
  EXPECT_GT(valueAt<int>(ready.buffers[2].pattern, 0), 0);
}

TEST_F(Extraction, SaysWhyItCannot) {
  program("__global__ void k(float *x) {\n x[0] = unknown(); }", "k(float *)");
  EXPECT_EQ(refusal(Question::LaneUse), "'k' does not compile: there is an error at line 3");
  program("__global__ void k(float (*f)()) { f(); }", "k(float (*)())");
  EXPECT_TRUE(contains(refusal(Question::LaneUse), "'f' points to a function"));
  program("__global__ void k(float *x) { x[0] = tex1Dfetch<float>(hipTextureObject_t(), 0); }",
          "k(float *)");
  EXPECT_TRUE(contains(prepared(Question::LaneUse).extract.obstacleOnDevice, "texture"));
  launch(1, 2048);
  EXPECT_EQ(refusal(Question::LaneUse), "no device accepts a block of 2048 threads");
}

TEST(Flags, AreTranslatedAndNeverReachAShellUnsafely) {
  PreparedExperiment prepared;
  prepared.commandFlags = {
      "-O2",  "--use_fast_math", "-D",     "N=4",  "-DX=$(reboot)",        "-I/a;b",
      "-I/c", "-lcublas",        "-mllvm", "-x=1", "--offload-arch=gfx928"};
  using Words = std::vector<std::string>;
  EXPECT_EQ(flagsFor(Toolkit::Hip, prepared),
            (Words{"-std=c++17", "-O2", "-ffast-math", "-DN=4", "-I/c", "-mllvm", "-x=1",
                   "--offload-arch=gfx928"}));
  EXPECT_EQ(flagsFor(Toolkit::Cuda, prepared),
            (Words{"-std=c++17", "-O2", "--use_fast_math", "-DN=4", "-I/c"}));
}

TEST(Judging, DoesNotTakeABorderOrNoiseForAFault) {
  const PreparedExperiment prepared;
  EXPECT_EQ(judge(prepared, {CoverageObservation{1024, 2, 1, 1022}}).outcome,
            Outcome::NotReproduced);
  EXPECT_EQ(judge(prepared, {CoverageObservation{1030, 7, 1, 1023}}).outcome, Outcome::Confirmed);
  EXPECT_EQ(judge(prepared, {CoverageObservation{5, 5, -1, -1}}).outcome, Outcome::Confirmed);
  EXPECT_EQ(judge(prepared, {TimingObservation{10, 11, 1}}).outcome, Outcome::NotReproduced);
  EXPECT_EQ(judge(prepared, {TimingObservation{10, 6000, 1}}).outcome, Outcome::Confirmed);
  const auto reasonFor = [&](double slowdown) {
    return judge(prepared, {DivergenceObservation{1, 4, {1, 0}, slowdown, 0.03}}).reason;
  };
  EXPECT_TRUE(contains(reasonFor(1.02), "inside the noise of 3%"));
  EXPECT_FALSE(contains(reasonFor(1.9), "inside the noise"));
}

} // namespace
} // namespace dcu
