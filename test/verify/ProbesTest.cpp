// Runs extracts in the device harness, built for the CPU, and checks what the probes count.

#include "test/verify/Fixture.h"

namespace dcu {
namespace {

using Probes = ExperimentTest;

#define GLOBAL_ID "int i = blockIdx.x * blockDim.x + threadIdx.x;"

TEST_F(Probes, CountOnlyTheFlaggedAccessAndDivertWildOnes) {
  program("__global__ void add(float *c, float *a, float *nowhere) {" GLOBAL_ID R"(
             nowhere[i] = a[i * 100000000L];
             c[i] = a[i + 7];
           })",
          "add(float *, float *, float *)");
  launch(40, 256);
  experiment.arguments = {buffer("c", 10000), buffer("a", 10000), {Argument::Kind::Pointer}};
  experiment.operation = placeOf("c[i]");
  experiment.isWrite = true;
  const Verdict verdict = run(Question::Overrun);
  EXPECT_EQ(verdict.reason, "240 threads wrote outside 'c' (10000 elements), from index 10000");
  EXPECT_EQ(verdict.outcome, Outcome::Confirmed);
  EXPECT_EQ(verdict.drawing,
            (std::vector<std::string>{"[========================================]X",
                                      " 0                                   9999 10000..10239"}));
}

TEST_F(Probes, FollowTheCallPathIntoAHelperThatIsCalledTwice) {
  program(R"(__device__ float at(const float *p, int k) { return *(p + k); }
             __global__ void bend(const float *x, float *y) {)" GLOBAL_ID
          "y[i] = at(x, i + 5) - at(x, i - 2); }",
          "bend(const float *, float *)");
  launch(2, 64);
  experiment.arguments = {buffer("x", 128), buffer("y", 128)};
  experiment.operation = placeOf("*(p + k)");
  experiment.callPath = {placeOf("at(x, i - 2)")};
  const Verdict verdict = run(Question::Overrun);
  EXPECT_EQ(figure(verdict, "threads"), 2);
  EXPECT_EQ(figure(verdict, "first_index"), -2);
  EXPECT_EQ(figure(verdict, "last_index"), -1);
}

TEST_F(Probes, SeeAVectorLoadInAMacroThatStraddlesTheEnd) {
  program(R"(#define QUAD(x) (*reinterpret_cast<float4 *>(&(x)))
             __global__ void sum(float *in, float *out) {
               out[0] = QUAD(in[4 * threadIdx.x]).w;
             })",
          "sum(float *, float *)");
  launch(1, 4);
  experiment.arguments = {buffer("in", 14), buffer("out", 1)};
  experiment.operation = placeOf("QUAD(in[4 * threadIdx.x])");
  const Verdict verdict = run(Question::Overrun);
  EXPECT_EQ(figure(verdict, "threads"), 1);
  EXPECT_EQ(figure(verdict, "first_index"), 15);
}

TEST_F(Probes, WatchASharedArrayThroughAPointer) {
  program(R"(__device__ void count(int *bins, int k) { atomicAdd(bins + k, 1); }
             __global__ void stage() {
               __shared__ int tile[128], next[128];
               next[0] = 0;
               count(tile, threadIdx.x);
             })",
          "stage()");
  launch(3, 256);
  experiment.subjectName = "tile";
  experiment.operation = placeOf("atomicAdd(bins + k, 1)");
  const Verdict verdict = run(Question::Overrun);
  EXPECT_EQ(figure(verdict, "threads"), 3 * 128);
  EXPECT_EQ(figure(verdict, "first_index"), 128);
}

TEST_F(Probes, RunALambdaFromAHostTemplate) {
  program(R"(template <class F> __global__ void each(F f) {)" GLOBAL_ID R"( f(i); }
namespace app {
template <class T, int Step> void fill(T *out, short shift) {
  using Index = long;
  constexpr int Gap = Step * 2;
  each<<<1, 64>>>([=] __device__(auto k) { out[Index(k) * Gap + shift] = T(Step); });
}
template void fill<int, 1>(int *, short);
})",
          "each<(lambda at %:7:19)>((lambda at %:7:19))");
  launch(1, 64);
  experiment.arguments = {record({buffer("out", 100), integer(10, "shift")})};
  experiment.operation = placeOf("out[Index(k) * Gap + shift]");
  EXPECT_EQ(figure(run(Question::Overrun), "threads"), 19);
}

TEST_F(Probes, DoNotReproduceAnExactFit) {
  program(R"(template <class T> struct View {
               char tag; T *base;
               __device__ T &operator[](int k) const { return base[k]; }
             };
             __global__ void zero(View<int> view) {)" GLOBAL_ID "view[i] = 0; }",
          "zero(View<int>)");
  launch(4, 256);
  experiment.arguments = {record({buffer("base", 1024)})};
  experiment.operation = placeOf("base[k]");
  const Verdict verdict = run(Question::Overrun);
  EXPECT_EQ(verdict.outcome, Outcome::NotReproduced);
  EXPECT_EQ(verdict.reason, "every thread stayed inside 'base' (1024 elements)");
}

TEST_F(Probes, WatchAMemberThatIsReadThroughThis) {
  program(R"(struct Cell { int raw; __device__ int twice() const { return raw + raw; } };
             __global__ void scan(Cell *cells) { cells[threadIdx.x].twice(); })",
          "scan(Cell *)");
  launch(1, 64);
  experiment.arguments = {buffer("cells", 60)};
  experiment.buffers[0].inferred = true;
  experiment.operation = placeOf("raw + raw");
  const Verdict verdict = run(Question::Overrun);
  EXPECT_EQ(figure(verdict, "threads"), 4);
  EXPECT_TRUE(contains(verdict.assumptions.at(0), "60 elements is inferred"));
}

TEST_F(Probes, WatchAReferenceThatWasDiverted) {
  program(R"(__global__ void bump() {
               __shared__ int tile[60];
               int &cell = tile[threadIdx.x];
               cell += 1;
             })",
          "bump()");
  launch(1, 64);
  experiment.subjectName = "tile";
  experiment.operation = placeOf("cell += 1");
  EXPECT_EQ(run(Question::Overrun).reason,
            "4 threads read outside 'tile' (60 elements), from index 60");
}

TEST_F(Probes, CountUntouchedElements) {
  program("__global__ void inc(int *x, int n) {" GLOBAL_ID "if (i < n) x[i] += x[i + 1]; }",
          "inc(int *, int)");
  launch(39, 256);
  experiment.arguments = {buffer("x", 10000), integer(10000)};
  EXPECT_EQ(run(Question::Coverage).reason,
            "16 of the 10000 elements of 'x' were left untouched, from index 9984");
}

TEST_F(Probes, CountLanesInTheTargetsWavesOnADeviceWithOthers) {
  program("__global__ void idle() {}", "idle()");
  experiment.block = {80, 2, 1};
  setenv("STAND_IN_WAVE", "32", 1);
  const Verdict verdict = run(Question::LaneUse);
  unsetenv("STAND_IN_WAVE");
  EXPECT_DOUBLE_EQ(figure(verdict, "lane_utilization"), 160.0 / 192);
  EXPECT_EQ(figure(verdict, "device_lane_utilization"), 1);
  ASSERT_EQ(verdict.assumptions.size(), 1U);
  EXPECT_TRUE(contains(verdict.assumptions[0], "the device's wave is 32"));
}

TEST_F(Probes, DrawASwitchsArmsAndTimeIt) {
  program(R"(__global__ void pick(float *x) {
               switch (threadIdx.x < 64 ? threadIdx.x % 4 : 0) {
               case 0: case 1: x[threadIdx.x] = 1; break;
               case 2: x[threadIdx.x] = 2;
               }
             })",
          "pick(float *)");
  launch(2, 256);
  experiment.arguments = {buffer("x", 256)};
  experiment.operation = placeOf("switch");
  const Verdict verdict = run(Question::Divergence);
  EXPECT_EQ(figure(verdict, "split_waves"), 2);
  EXPECT_EQ(figure(verdict, "total_waves"), 8);
  EXPECT_EQ(figure(verdict, "grid_copies"), 4);
  EXPECT_GT(figure(verdict, "control"), 0);
  ASSERT_EQ(verdict.drawing.size(), 4U);
  EXPECT_EQ(verdict.drawing[2],
            "arm 2  ..X...X. ..X...X. ..X...X. ..X...X. ..X...X. ..X...X. ..X...X. ..X...X.  16");
}

TEST_F(Probes, DoNotTimeAKernelThatLeavesItsMemory) {
  program("__global__ void wild(float *x) { x[1L << 40] = 0; }", "wild(float *)");
  EXPECT_EQ(run(Question::Timing).reason,
            "the kernel leaves its memory, so it is not safe to time without guards");
}

TEST_F(Probes, GiveTheCauseOfAnEndlessKernel) {
  program("__global__ void wait(volatile int *flag) { while (*flag) {} }", "wait(volatile int *)");
  limits.time = std::chrono::seconds(1);
  EXPECT_EQ(run(Question::LaneUse).reason, "the kernel did not end within the time limit");
}

TEST_F(Probes, GiveTheCauseOfAFaultACompileErrorAndTooMuchMemory) {
  program("__global__ void stop(int *x) { __builtin_trap(); }", "stop(int *)");
  EXPECT_TRUE(contains(run(Question::LaneUse).reason, "the run ended with status"));
  limits.memoryBytes = 1 << 20;
  EXPECT_EQ(run(Question::LaneUse).reason, "the run needs more than the limit of 1 MiB");
  program("__global__ void fence() {\n__threadfence(); }", "fence()");
  EXPECT_TRUE(contains(run(Question::LaneUse).reason, "the compiler failed: program.hip:3:"));
  EXPECT_TRUE(contains(run(Question::GlobalRace).reason, "--backend=sim"));
}

} // namespace
} // namespace dcu
