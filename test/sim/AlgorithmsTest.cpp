// Kernels whose threads work together, against plain loops on the host.

#include "test/sim/Simulate.h"

#include <gtest/gtest.h>

#include <numeric>

namespace dcu::sim {
namespace {

TEST(SimAlgorithms, NumbersThreadsInThreeDimensions) {
  const Launch launch{.grid = {2, 3, 2}, .block = {5, 7, 3}};
  std::vector<int> out(launch.blocks() * launch.threadsPerBlock(), -1), expected(out.size());
  std::vector<int> lanes = out;
  ASSERT_EQ(simulate(R"(__global__ void k(int *out, int *lanes) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    dim3 size = blockDim;
    int i = ((block * size.z + threadIdx.z) * size.y + threadIdx.y) * size.x + threadIdx.x;
    out[i] = i;
    lanes[i] = __lane_id();
  })",
                     launch, out, lanes),
            "");
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(out, expected);
  for (int &value : expected)
    value = value % 105 % 64;
  EXPECT_EQ(lanes, expected);
}

TEST(SimAlgorithms, ReducesInDynamicSharedMemory) {
  std::vector<float> in = seeded<float>(10000, -50, 50), total(1);
  Launch launch = shape(7, 256);
  launch.dynamicSharedBytes = 256 * sizeof(float);
  ASSERT_EQ(simulate(R"(__global__ void k(const float *in, float *total, int n) {
    extern __shared__ float part[];
    float mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
      mine += in[i];
    part[threadIdx.x] = mine;
    __syncthreads();
    for (unsigned s = blockDim.x / 2; s; s >>= 1) {
      if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
      __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(total, part[0]);
  })",
                     launch, in, total, 10000),
            "");
  EXPECT_EQ(total[0], std::accumulate(in.begin(), in.end(), 0.0F));
}

TEST(SimAlgorithms, ScansWithShufflesAtBothWaveSizes) {
  for (const unsigned waveSize : {32, 64}) {
    std::vector<int> data = seeded<int>(1024, -9, 9), expected = data;
    std::partial_sum(data.begin(), data.begin() + 512, expected.begin());
    std::partial_sum(data.begin() + 512, data.end(), expected.begin() + 512);
    Launch launch = shape(2, 512);
    launch.waveSize = waveSize;
    ASSERT_EQ(simulate(R"(__global__ void k(int *data) {
      __shared__ int totals[16];
      int i = blockIdx.x * blockDim.x + threadIdx.x, sum = data[i];
      int lane = threadIdx.x % warpSize, wave = threadIdx.x / warpSize;
      for (int gap = 1; gap < warpSize; gap *= 2) {
        int below = __shfl_up(sum, gap);
        if (lane >= gap) sum += below;
      }
      if (lane == warpSize - 1) totals[wave] = sum;
      __syncthreads();
      for (int w = 0; w < wave; ++w) sum += totals[w];
      data[i] = sum;
    })",
                       launch, data),
              "");
    EXPECT_EQ(data, expected) << "wave " << waveSize;
  }
}

TEST(SimAlgorithms, MultipliesMatricesInTiles) {
  constexpr int Rows = 37, Columns = 50, Depth = 43;
  std::vector<double> a = seeded<double>(size_t{Rows} * Depth, -9, 9);
  std::vector<double> b = seeded<double>(size_t{Depth} * Columns, -9, 9, 2);
  std::vector<double> c(size_t{Rows} * Columns), expected = c;
  for (int at = 0; at < Rows * Columns; ++at)
    for (int k = 0; k < Depth; ++k)
      expected[at] += a[at / Columns * Depth + k] * b[k * Columns + at % Columns];
  ASSERT_EQ(simulate(R"(template <class T, int Tile>
  __global__ void k(const T *a, const T *b, T *c, int rows, int columns, int depth) {
    __shared__ T left[Tile][Tile], right[Tile][Tile];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * Tile + x, row = blockIdx.y * Tile + y;
    T sum = 0;
    for (int start = 0; start < depth; start += Tile) {
      left[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
      right[y][x] = column < columns && start + y < depth ? b[(start + y) * columns + column] : 0;
      __syncthreads();
      for (int k = 0; k < Tile; ++k) sum += left[y][k] * right[k][x];
      __syncthreads();
    }
    if (row < rows && column < columns) c[row * columns + column] = sum;
  }
  template __global__ void k<double, 16>(const double *, const double *, double *, int, int, int);
  )",
                     {.grid = {4, 3, 1}, .block = {16, 16, 1}}, a, b, c, Rows, Columns, Depth),
            "");
  EXPECT_EQ(c, expected);
}

TEST(SimAlgorithms, AtomicsHoldAcrossBlocksAndHostThreads) {
  constexpr int Count = 200 * 128;
  std::vector<int> in = seeded<int>(Count, -1000, 1000), bins(16), expectedBins(16), signedOut(3);
  std::vector<unsigned> unsignedOut(3);
  std::vector<double> sum(1);
  ASSERT_EQ(
      simulate(R"(__global__ void k(const int *in, int *bins, int *s, unsigned *u, double *sum) {
    __shared__ int local[16];
    if (threadIdx.x < 16) local[threadIdx.x] = 0;
    __syncthreads();
    int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    atomicAdd_block(&local[value & 15], 1);
    atomicMin(&s[0], value);
    atomicMax(&s[1], value);
    atomicXor(&s[2], value);
    atomicMax(&u[0], unsigned(value));
    atomicInc(&u[1], 999u);
    atomicDec(&u[2], 999u);
    auto *bits = (unsigned long long *)sum;
    for (unsigned long long old = *bits, seen = ~old; seen != old;) {
      seen = old;
      old = atomicCAS(bits, seen, __double_as_longlong(__longlong_as_double(seen) + value));
    }
    __syncthreads();
    if (threadIdx.x < 16) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
  })",
               shape(200, 128), in, bins, signedOut, unsignedOut, sum),
      "");
  for (const int value : in)
    ++expectedBins[value & 15];
  EXPECT_EQ(bins, expectedBins);
  EXPECT_EQ(signedOut, (std::vector{std::ranges::min(in), std::ranges::max(in),
                                    std::accumulate(in.begin(), in.end(), 0, std::bit_xor())}));
  EXPECT_EQ(unsignedOut, (std::vector<unsigned>{~0U, Count % 1000, 1000 - Count % 1000}));
  EXPECT_EQ(sum[0], std::accumulate(in.begin(), in.end(), 0.0));
}

TEST(SimAlgorithms, ShufflesStayInsideTheirGroup) {
  std::vector<double> out(size_t{64} * 5), expected;
  ASSERT_EQ(simulate(R"(__global__ void k(double *out) {
    int lane = threadIdx.x;
    out += lane * 5;
    out[0] = __shfl(lane, 19, 16);
    out[1] = __shfl_up(float(lane), 3, 8);
    out[2] = __shfl_down(double(lane), 5, 32);
    out[3] = __shfl_xor_sync(~0ull, (unsigned long)lane << 40, 33) >> 40;
    out[4] = __reduce_max_sync(~0ull, lane - 70);
  })",
                     shape(1, 64), out),
            "");
  for (int lane = 0; lane < 64; ++lane)
    for (const int source : {lane / 16 * 16 + 3, lane % 8 < 3 ? lane : lane - 3,
                             lane % 32 < 27 ? lane + 5 : lane, lane ^ 33, -7})
      expected.push_back(source);
  EXPECT_EQ(out, expected);
}

TEST(SimAlgorithms, LanesJoinAgainAfterEveryKindOfBranch) {
  std::vector<uint64_t> masks(7);
  ASSERT_EQ(simulate(R"(__device__ int find(int t) {
    for (int i = 0;; ++i)
      if (i == t % 5) return i;
  }
  __global__ void k(unsigned long long *masks) {
    int t = threadIdx.x, turn = 0;
    if (t < 4 || t >= 60) masks[0] = __activemask();
    masks[1] = __ballot(find(t) == t % 5);
    while (++turn < 3) {
      if (turn == 2) masks[2] = __activemask();
      if (t % 2) continue;
      masks[3] = __activemask();
    }
    switch (t % 4) {
    case 0: ++turn;
    case 1: masks[4] = __activemask(); break;
    default: if (t >= 32) return;
    }
    masks[5] = __activemask();
    unsigned long long alike = __match_any(t / 16);
    if (t == 61) masks[6] = alike;
  })",
                     shape(1, 64), masks),
            "");
  EXPECT_EQ(masks,
            (std::vector<uint64_t>{0xf00000000000000f, ~0ULL, ~0ULL, 0x5555555555555555,
                                   0x3333333333333333, 0x33333333ffffffff, 0x3333000000000000}));
}

TEST(SimAlgorithms, BarriersCountVotesAndIgnoreEndedWaves) {
  std::vector<int> out(3);
  ASSERT_EQ(simulate(R"(__global__ void k(int *out) {
    if (threadIdx.x >= 128) return;
    out[0] = __syncthreads_count(threadIdx.x % 4 == 0);
    out[1] = __syncthreads_and(threadIdx.x != 100);
    out[2] = __syncthreads_or(threadIdx.x == 100);
  })",
                     shape(1, 200), out),
            "");
  EXPECT_EQ(out, (std::vector{32, 0, 1}));
}

TEST(SimAlgorithms, AWaveMayWaitForAnother) {
  std::vector<int> out(1);
  ASSERT_EQ(simulate(R"(__global__ void k(volatile int *out) {
    if (threadIdx.x == 64) *out = 1;
    if (threadIdx.x == 0) { while (!*out) {} *out = 2; }
  })",
                     shape(1, 128), out),
            "");
  EXPECT_EQ(out[0], 2);
}

} // namespace
} // namespace dcu::sim
