// What cannot run ends with a one-line cause, and nothing that a kernel does harms the host.

#include "test/sim/Simulate.h"

#include <gtest/gtest.h>

namespace dcu::sim {
namespace {

std::string failureOf(const std::string &body, const Limits &limits = {},
                      Launch launch = shape(2, 64)) {
  std::vector<int> data(128);
  pass(launch, data);
  return compileAndRun("__device__ int elsewhere(int);\n"
                       "__device__ int deep(int n) { return n ? deep(n - 1) + 1 : 0; }\n"
                       "__global__ void k(int *data) {" +
                           body + "}",
                       launch, limits);
}

TEST(SimFailures, WhatIsUnsupportedFailsOnlyWhenReached) {
  EXPECT_EQ(failureOf("if (data[0]) asm volatile(\"s_nop 0\");"), "");
  EXPECT_EQ(failureOf("asm volatile(\"s_nop 0\");"),
            "the simulator does not support inline assembly ('s_nop')");
  EXPECT_EQ(failureOf("data[0] = (__int128)data[1] * data[2] >> 70;"),
            "the simulator does not support numbers of more than 64 bits");
  EXPECT_EQ(failureOf("data[0] = elsewhere(1);"),
            "the simulator has no definition of 'elsewhere(int)'");
  EXPECT_EQ(failureOf("data[0] = deep(1000);"),
            "the call to 'deep' is nested too deeply for the simulator");
}

TEST(SimFailures, NothingRunsAfterWhatIsUnsupported) {
  std::vector<int> data(1, 7);
  EXPECT_EQ(simulate("__device__ int elsewhere();\n"
                     "__global__ void k(int *data) { data[0] = elsewhere(); }",
                     shape(1, 1), data),
            "the simulator has no definition of 'elsewhere()'");
  EXPECT_EQ(data[0], 7);
}

TEST(SimFailures, FaultsOfTheKernel) {
  EXPECT_EQ(failureOf("data[0] = missing;"),
            "the kernel does not compile: use of undeclared identifier 'missing'");
  EXPECT_EQ(failureOf("assert(threadIdx.x < 63);"),
            "an assertion in the kernel failed on the generated data");
  EXPECT_EQ(failureOf("", {}, shape(1, 1025)), "a block of 1025 x 1 x 1 cannot be launched");
  EXPECT_EQ(failureOf("", {}, shape(-1, 1)), "a grid of -1 x 1 x 1 cannot be launched");
}

TEST(SimFailures, Limits) {
  EXPECT_EQ(failureOf("while (!data[0]) __syncthreads();", {.stepsPerBlock = 100000}),
            "the kernel did not end: a block was still running after 100000 instructions");
  EXPECT_EQ(failureOf("", {.time = std::chrono::milliseconds(100)}, shape(4'000'000'000, 1024)),
            "the kernel did not end within 0.1 s");
  EXPECT_EQ(failureOf("__shared__ char big[2 << 20]; big[data[0]] = 1;", {.memoryBytes = 1 << 20}),
            "'big' does not fit in the simulator's memory limit");
  EXPECT_EQ(failureOf("char big[1 << 16]; big[data[0]] = 1;", {.memoryBytes = 1 << 20}),
            "one block needs 4 MiB of memory, and the limit is 1 MiB");
}

TEST(SimFailures, StrayAccessesReadZeroAndWriteNothing) {
  std::vector<int> first(64, 1), second(64, 2), seen(64, -1);
  ASSERT_EQ(simulate(R"(__global__ void k(int *first, int *second, int *seen, int zero) {
    __shared__ int tile[4], next[64];
    int local[2] = {5, 5}, t = threadIdx.x, *wild = (int *)(0x9e3779b97f4a7c15ull * t);
    next[t] = 0;
    first[64 + t] = second[-1 - t] = tile[4 + t] = local[2 + t] = *wild = 9;
    atomicAdd(first + 64, 1);
    memcpy(first + 63, second, 8);
    seen[t] = first[64 + t] + second[-1 - t] + next[t] + local[2 + t] + *wild + t / zero * 0;
  })",
                     shape(1, 64), first, second, seen, 0),
            "");
  EXPECT_EQ(first, std::vector(64, 1));
  EXPECT_EQ(second, std::vector(64, 2));
  EXPECT_EQ(seen, std::vector(64, 0));
}

} // namespace
} // namespace dcu::sim
