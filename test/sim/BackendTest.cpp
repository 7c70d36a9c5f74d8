// Each question, on experiments that are built and marked by hand.

#include "runtime-verify/sim/SimBackend.h"
#include "test/sim/Simulate.h"

#include <gtest/gtest.h>

namespace dcu::sim {
namespace {

constexpr const char *Marks = R"(extern "C" {
__device__ void __dcu_access(const void *, size_t, const void *, size_t);
__device__ void __dcu_branch(int);
__device__ void __dcu_reach();
__device__ void __dcu_enter(int);
__device__ void __dcu_leave(int);
}
template <class T> __device__ T &at(T &x) { __dcu_access(&x, sizeof x, nullptr, 0); return x; }
__device__ int arm(int x) { __dcu_branch(x); return x; }
)";

/// `body` sees `a` and `b`, of `elements` ones each, and the indices `t` and `i`.
PreparedExperiment experiment(Question question, const std::string &body, int64_t blocks,
                              int64_t threads, int64_t elements, const std::string &helpers = "") {
  PreparedExperiment prepared{.question = question, .compile = testOptions()};
  prepared.experiment = {.grid = {blocks, 1, 1}, .block = {threads, 1, 1}, .subjectBuffer = 0};
  prepared.extract.source = Marks + helpers +
                            "__global__ void k(int *a, int *b) { int t = threadIdx.x, "
                            "i = blockIdx.x * blockDim.x + t;" +
                            body + "}";
  for (const int buffer : {0, 1}) {
    prepared.buffers.push_back({buffer ? "b" : "a", elements * 4, 4, {{1, 0, 0, 0}}});
    prepared.arguments.push_back({std::vector<uint8_t>(8), {{.buffer = buffer}}});
  }
  prepared.subjectElementBytes = 4;
  return prepared;
}

Observation observe(const PreparedExperiment &prepared) {
  llvm::Expected<Observation> seen = makeSimBackend()->run(prepared, {.threads = 3});
  if (!seen)
    throw std::runtime_error(llvm::toString(seen.takeError()));
  return *seen;
}

/// The threads, and the first and the last byte.
std::array<int64_t, 3> overrunOf(const PreparedExperiment &prepared) {
  const auto seen = std::get<OverrunObservation>(observe(prepared).result);
  return {seen.threads, seen.firstByte, seen.lastByte};
}

std::array<int64_t, 3> overrunOf(const std::string &body, int64_t blocks, int64_t elements) {
  return overrunOf(experiment(Question::Overrun, body, blocks, 256, elements));
}

std::string hazardOf(const PreparedExperiment &prepared) {
  const auto seen = std::get<HazardObservation>(observe(prepared).result);
  return (seen.seen ? "yes: " : "no: ") + seen.summary;
}

using Span = std::array<int64_t, 3>;

TEST(SimBackend, CountsEachOverrunningThreadOnce) {
  EXPECT_EQ(overrunOf("at(a[i]) = b[i];", 40, 10000), (Span{240, 40000, 40959}));
  EXPECT_EQ(overrunOf("for (int k = 0; k < 3; ++k) at(a[i + k]) = 0;", 1, 256),
            (Span{2, 1024, 1031}));
  EXPECT_EQ(overrunOf("int unused = at(a[i - 1]);", 2, 512), (Span{1, -4, -1}));
  EXPECT_EQ(overrunOf("int4 v = at(((int4 *)a)[i]);", 1, 1022), (Span{1, 4088, 4095}));
}

TEST(SimBackend, CountsOnlyTheFlaggedAccess) {
  EXPECT_EQ(overrunOf("b[i] = 0; if (i < 100) at(a[i]) = 0;", 1, 100)[0], 0);
  EXPECT_EQ(overrunOf("at((t % 2 ? a : b)[i]) = 0;", 1, 100)[0], 78);

  PreparedExperiment prepared =
      experiment(Question::Overrun,
                 "get(a, i + 50); __dcu_enter(0); get(a, i + 3); __dcu_leave(0);"
                 "get(a, i + 60);",
                 1, 64, 64, "__device__ int get(int *p, int i) { return at(p[i]); }");
  prepared.extract.markedCalls = 1;
  EXPECT_EQ(overrunOf(prepared)[0], 3);
}

TEST(SimBackend, BoundsOfTheKernelsOwnArrays) {
  EXPECT_EQ(overrunOf("__shared__ int tile[128], next[128]; at(tile[t]) = next[0];", 1, 1),
            (Span{128, 512, 1023}));
  EXPECT_EQ(overrunOf("int local[4]; at(local[4]) = 0;", 1, 1), (Span{256, 16, 19}));
  EXPECT_EQ(overrunOf("__shared__ int rows[4][200];"
                      "__dcu_access(&rows[1][t], 4, &rows[1], sizeof rows[1]);",
                      1, 1),
            (Span{56, 800, 1023}));
}

TEST(SimBackend, Coverage) {
  const auto untouched = [](const std::string &body, int64_t blocks) {
    return std::get<CoverageObservation>(
               observe(experiment(Question::Coverage, body, blocks, 256, 10000)).result)
        .untouched;
  };
  EXPECT_EQ(untouched("a[i] += a[9999];", 39), 16);
  EXPECT_EQ(untouched("((int4 *)b)[i] = ((int4 *)a)[i];", 9), 784);
  EXPECT_EQ(untouched("a[i] = 0;", 0), 10000);
}

TEST(SimBackend, LaneUse) {
  const auto seen =
      std::get<LaneObservation>(observe(experiment(Question::LaneUse, "", 5, 160, 1)).result);
  EXPECT_EQ(seen.threads, 800);
  EXPECT_EQ(seen.waves, 15);
}

DivergenceObservation divergenceOf(const std::string &condition) {
  const std::string work = " for (int k = 0; k < 200; ++k) a[i] = a[i] * 3 + k;";
  return std::get<DivergenceObservation>(
      observe(experiment(Question::Divergence, "if (arm(" + condition + "))" + work + "else" + work,
                         4, 256, 1024))
          .result);
}

TEST(SimBackend, Divergence) {
  const DivergenceObservation all = divergenceOf("t % 2");
  EXPECT_EQ(all.splitWaves, 16);
  EXPECT_EQ(all.totalWaves, 16);
  EXPECT_NEAR(*all.slowdown, 2, 0.02);

  const DivergenceObservation some = divergenceOf("t > 65 && t < 68");
  std::vector<int> arms(64);
  arms[2] = arms[3] = 1;
  EXPECT_EQ(some.splitWaves, 4);
  EXPECT_EQ(some.laneArms, arms);
  EXPECT_NEAR(*some.slowdown, 1.25, 0.02);

  const DivergenceObservation none = divergenceOf("t / 64 % 2");
  EXPECT_EQ(none.splitWaves, 0);
  EXPECT_EQ(*none.slowdown, 1);
}

TEST(SimBackend, BarrierDivergence) {
  const auto after = [](const std::string &guard) {
    return hazardOf(experiment(Question::BarrierDivergence,
                               guard + "{ __dcu_reach(); __syncthreads(); }", 3, 128, 1));
  };
  EXPECT_EQ(after("if (i >= 300) return;"), "yes: in block 2, 44 of 128 threads reached the "
                                            "barrier, and thread 44 is the first that did not");
  EXPECT_EQ(after("for (int k = 0; k <= t / 64; ++k)"),
            "yes: in block 0, 64 of 128 threads reached the barrier, and thread 0 is the first "
            "that did not");
  EXPECT_EQ(after("if (t % 2) a[0] = 0; if (blockIdx.x)"),
            "no: the whole block reached the barrier each time");
  EXPECT_EQ(after("if (t > 200)"), "no: no thread reached the barrier");
}

std::string raceOf(const std::string &body, bool isWrite = true) {
  PreparedExperiment prepared =
      experiment(Question::SharedRace, "__shared__ int s[128];" + body, 2, 128, 256);
  prepared.experiment.isWrite = isWrite;
  return hazardOf(prepared);
}

TEST(SimBackend, SharedRacesNameBothThreads) {
  EXPECT_EQ(raceOf("at(s[t]) = t; a[i] = s[127 - t];"),
            "yes: in block 0, thread 64 writes element 64 of 's' and thread 63 reads it, with no "
            "barrier between");
  EXPECT_EQ(raceOf("s[t] = t; a[i] = at(s[t ^ 1]);", false),
            "yes: in block 0, thread 0 reads element 1 of 's' and thread 1 writes it, with no "
            "barrier between (both in one wave)");
  EXPECT_EQ(raceOf("a[i] = s[0]; if (t == 1) at(s[0]) = 1;"),
            "yes: in block 0, thread 1 writes element 0 of 's' and thread 64 reads it, with no "
            "barrier between");
}

TEST(SimBackend, OrderedOrHarmlessAccessesDoNotRace) {
  for (const char *body : {"at(s[t]) = t; __syncthreads(); a[i] = s[127 - t];", "at(s[0]) = 7;",
                           "atomicAdd(&at(s[0]), t);", "at(((char *)s)[t]) = t;",
                           "s[127] = t; if (t < 127) at(s[t]) = 1;"})
    EXPECT_EQ(raceOf(body), "no: no other thread's access conflicted with this one") << body;
}

TEST(SimBackend, Coalescing) {
  const auto segments = [](const std::string &index) {
    return hazardOf(experiment(Question::Coalescing, "at(a[" + index + "]) = 0;", 2, 128, 1 << 16));
  };
  const std::string where = " segments of 64 bytes in this access, where ";
  EXPECT_EQ(segments("i * 100"), "yes: a wave touches 64.0" + where + "4.0 would hold its data");
  EXPECT_EQ(segments("i + 1"), "no: a wave touches 5.0" + where + "4.0 would hold its data");
  EXPECT_EQ(segments("7"), "no: a wave touches 1.0" + where + "1.0 would hold its data");
}

TEST(SimBackend, WaveSizes) {
  const auto sumFrom = [](const std::string &gap) {
    return hazardOf(experiment(Question::WaveSize,
                               "float v = 1.0f / (t + 3); for (int gap = " + gap +
                                   "; gap; gap /= 2)"
                                   "v += __shfl_down(v, gap);"
                                   "if (t % warpSize == 0) atomicAdd((float *)b + 1, v);",
                               1, 256, 2));
  };
  EXPECT_EQ(sumFrom("16"),
            "yes: waves of 32 and of 64 lanes give different output in 1 element, first in b[1]");
  EXPECT_EQ(sumFrom("warpSize / 2"), "no: waves of 32 and of 64 lanes give the same output");
}

TEST(SimBackend, ALaunchThatIsTooLargeGivesOnlyWhatItsBlocksSettle) {
  const auto runBriefly = [](const std::string &block) {
    return makeSimBackend()->run(experiment(Question::Overrun,
                                            "if (blockIdx.x == " + block + ") at(a[t]) = 0;",
                                            4'000'000'000, 64, 60),
                                 {.time = std::chrono::seconds(2), .threads = 1});
  };
  const Observation last = llvm::cantFail(runBriefly("gridDim.x - 1"));
  EXPECT_EQ(std::get<OverrunObservation>(last.result).threads, 4);
  ASSERT_EQ(last.assumptions.size(), 1U);
  EXPECT_TRUE(last.assumptions[0].starts_with("the launch is large, so the counts cover only "));
  EXPECT_TRUE(llvm::toString(runBriefly("gridDim.x - 2").takeError())
                  .starts_with("the launch is too large: there was time for only "));
}

TEST(SimBackend, SaysWhyItCannotAnswer) {
  const auto causeOf = [](const PreparedExperiment &prepared) {
    return llvm::toString(makeSimBackend()->run(prepared, {}).takeError());
  };
  EXPECT_EQ(causeOf(experiment(Question::Timing, "", 1, 1, 1)),
            "timing needs a device: the simulator has no clock or streams");
  EXPECT_EQ(causeOf(experiment(Question::Overrun, "", 1, 1, 1 << 30)),
            "the buffers take 8192 MiB, and the memory limit is 2048 MiB");
}

} // namespace
} // namespace dcu::sim
