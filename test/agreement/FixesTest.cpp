// Runs generated kernels before and after their safe fixes. A fixed kernel overruns at no size,
// and does all that the old one did when that had room for its spare threads: to the elements,
// and in the duties that it has besides.

#include "test/agreement/Formula.h"
#include "test/agreement/Harness.h"
#include "tool/fix/Edits.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace dcu::agreement {
namespace {

constexpr int Threads = 128;
constexpr unsigned KernelsInFile = 40;

constexpr const char *Helpers = R"(#include <hip/hip_runtime.h>
__device__ void meet() { __syncthreads(); }
__device__ bool isLast() { return threadIdx.x == blockDim.x - 1; }
__device__ void add(int *to, int at, int value) { to[at] += value; }
__device__ void count(int *duties, int at) { if (at % 128 == 127) atomicAdd(duties, 1); }
)";

/// `x` and `y` have an element for each thread `i`, and `v` is the thread's own.
constexpr const char *OwnWork[] = {"x[i] += v;",
                                   "v += x[i];",
                                   "y[i] = 2 * x[i] + v;",
                                   "{ const int old = x[i]; x[i] = y[i]; y[i] = old; }",
                                   "if (x[i] % 3) y[i] = 5; else v = 9;",
                                   "for (int round = 0; round < 3; ++round) x[i] ^= round + v;",
                                   "add(y, i, v);",
                                   "{ int *cell = &x[i]; *cell -= 1; }",
                                   "if (i > 0 && i % 2) y[i] = i;",
                                   "if (threadIdx.x % 4) x[i] = 7; else atomicAdd(duties + 1, 1);",
                                   "if (i < n) x[i] += 3;",
                                   "y[i] += t[127 - threadIdx.x];"};
constexpr const char *Duties[] = {
    "__syncthreads(); t[threadIdx.x] = v; __syncthreads();",
    "meet(); t[threadIdx.x] = threadIdx.x + 1; meet();",
    "meet(); if (i < n) t[threadIdx.x] = x[i]; meet();",
    "v = __shfl_xor(v, 63);",
    "v += __popcll(__ballot(v > 3));",
    "if (threadIdx.x == 127) atomicAdd(duties, 1);",
    "if (isLast()) atomicAdd(duties, v);",
    "count(duties, i);",
    "atomicAdd(duties + 1, 1);",
    "if (i == n) duties[2] = 1;",
    "if (i >= n) atomicAdd(duties + 3, 1);",
    "{ const bool isTail = !(i < n - 1); atomicAdd(duties + 3, isTail); }"};

struct Program {
  std::string kernel;
  std::string launcher;
};

Program generate(unsigned seed) {
  std::mt19937 random(seed);
  std::string body;
  for (unsigned left = 1 + random() % 4; left-- > 0;) {
    const bool isDuty = random() % 3 == 0;
    body +=
        std::string("  ") +
        (isDuty ? Duties[random() % std::size(Duties)] : OwnWork[random() % std::size(OwnWork)]) +
        "\n";
  }
  if (body.find("t[") != std::string::npos)
    body = "  __shared__ int t[128]; t[threadIdx.x] = 1; __syncthreads();\n" + body;
  const std::string name = "k" + std::to_string(seed);
  return {"__global__ void " + name + "(int *x, int *y, int *duties, int n) {\n" +
              "  int i = blockIdx.x * blockDim.x + threadIdx.x, v = 1;\n" + body + "}\n",
          "void run_" + name + "(int *x, int *y, int *duties, int n) { " + name + "<<<" +
              (random() % 3 ? "(n + 127) / 128" : "n / 128") + ", 128>>>(x, y, duties, n); }\n"};
}

struct Outcome {
  std::vector<int> x, y, duties;
  bool overruns = false;
};

/// The buffers have `room` elements, and those past `n` hold what no result may depend on.
Outcome run(const sim::Kernel &kernel, int64_t blocks, int n, int room) {
  Outcome outcome{std::vector(room, -77), std::vector(room, -99), std::vector(4, 0)};
  std::iota(outcome.x.begin(), outcome.x.begin() + n, 1);
  std::iota(outcome.y.begin(), outcome.y.begin() + n, 1000);
  sim::Launch launch{.grid = {blocks, 1, 1}, .block = {Threads, 1, 1}};
  for (std::vector<int> *buffer : {&outcome.x, &outcome.y, &outcome.duties})
    pass(launch, *buffer);
  launch.arguments.push_back(bytesOf(n));
  AnyOverrun observer;
  orThrow(kernel.run(launch, {.workers = 1}, observer));
  outcome.overruns = observer.seen;
  outcome.x.resize(n);
  outcome.y.resize(n);
  return outcome;
}

std::string withSafeFixes(const std::string &text, std::set<std::string> &fixed) {
  const Source source(text);
  std::vector<Splice> splices;
  for (const Finding &finding : analyzeText(text).findings)
    if (!finding.fixes.empty() && finding.fixes.front().isSafe() &&
        fixed.insert(finding.kernel).second)
      for (const Edit &edit : finding.fixes.front().edits)
        splices.push_back(spliceOf(edit, source).value());
  return applySplices(text, splices);
}

/// Returns how many of the kernels were fixed.
size_t checkFile(unsigned first, unsigned last) {
  std::string before = Helpers;
  for (unsigned seed = first; seed <= last; ++seed)
    before += generate(seed).kernel;
  const std::string host = "// The host.\n";
  std::string whole = before + host;
  for (unsigned seed = first; seed <= last; ++seed)
    whole += generate(seed).launcher;
  std::set<std::string> fixed;
  whole = withSafeFixes(whole, fixed);
  const auto [after, launchers] = llvm::StringRef(whole).split(host);
  const auto oldKernels = orThrow(sim::Kernel::compileEach({.source = before}, options()));
  const auto newKernels = orThrow(sim::Kernel::compileEach({.source = after.str()}, options()));
  for (unsigned seed = first; seed <= last; ++seed) {
    const std::string name = "k" + std::to_string(seed);
    if (!fixed.contains(name))
      continue;
    const llvm::StringRef grid = launchers.split(name + "<<<").second.split(',').first;
    SCOPED_TRACE(name + "(" + after.split(name + "(").second.split("\n}\n").first.str() + "\n}");
    for (const int n : {128, 384, 1, 127, 129, 300}) {
      const int blocks = (n + Threads - 1) / Threads;
      const Outcome wanted = run(oldKernels[seed - first], blocks, n, blocks * Threads);
      const Outcome got = run(newKernels[seed - first], evaluate(grid, {{"n", n}}), n, n);
      EXPECT_FALSE(got.overruns) << "n = " << n;
      EXPECT_TRUE(std::tie(got.x, got.y, got.duties) == std::tie(wanted.x, wanted.y, wanted.duties))
          << "n = " << n;
      if (testing::Test::HasFailure())
        return 0;
    }
  }
  return fixed.size();
}

TEST(Fixes, SafeOnesEndTheOverrunAndKeepTheOutput) {
  const auto [first, last] = seedsOr(1, 400);
  size_t fixed = 0;
  for (unsigned seed = first; seed <= last && !HasFailure(); seed += KernelsInFile)
    fixed += checkFile(seed, std::min(seed + KernelsInFile - 1, last));
  std::printf("%zu of %u kernels got a safe fix\n", fixed, last - first + 1);
  EXPECT_GT(fixed, (last - first) / 3);
}

} // namespace
} // namespace dcu::agreement
