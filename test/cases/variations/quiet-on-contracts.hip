// Correct for the launches and the data that it is written for.
#include <hip/hip_runtime.h>
#include <chrono>
#include <cstdio>
#include <cstring>

__global__ void cube(float *x, int rows, int side) {
  int i = blockIdx.x * 4 + threadIdx.x, j = blockIdx.y * 4 + threadIdx.y, k = blockIdx.z * 4 + threadIdx.z;
  if (i < side && j < side && k < side) x[(k * rows + j) * side + i] = 0;
}
void clearCube(int planes, int rows, int side) {
  float *x;
  hipMalloc(&x, planes * rows * side * sizeof(float));
  cube<<<dim3((side + 3) / 4, (rows + 3) / 4, (planes + 3) / 4), dim3(4, 4, 4)>>>(x, rows, side);
}

__global__ void for256(float *x, int n) {
  for (int i = threadIdx.x; i < n; i += 256) x[i] = 0;
}
__global__ void sumsOfWaves(float *x) {
  __shared__ float sums[16][16];
  float sum = x[threadIdx.x];
  sum += __shfl_down(sum, 1);
  if (threadIdx.x == 0) sums[threadIdx.y][0] = sum;
  __syncthreads();
  x[threadIdx.x] = sums[0][0];
}
void callersShape(dim3 grid, dim3 block, float *x, int n) {
  for256<<<grid, block>>>(x, n);
  sumsOfWaves<<<grid, block>>>(x);
}

__global__ void shortRows(float *x, int length) {
  __shared__ float rows[4][128];
  for (int i = 0; i < length; ++i)
    if (threadIdx.x % 64 == 0) rows[threadIdx.x / 64][i] = x[threadIdx.x + i];
  __syncthreads();
  x[threadIdx.x] = rows[0][0];
}
struct Four { float parts[4]; };
__device__ Four loadFour(const float *from) {
  Four four;
  memcpy(&four, from, sizeof four);
  return four;
}
__global__ void eachRowLoadsTheSame(float *x, const float *weights) {
  __shared__ Four kept[64];
  kept[threadIdx.x] = loadFour(weights + 4 * threadIdx.x);
  __syncthreads();
  x[threadIdx.y * 64 + threadIdx.x] = kept[0].parts[0];
}
__global__ void clampedByData(unsigned *x, const int *used) {
  __shared__ unsigned states[4][100];
  const unsigned wave = threadIdx.x / 64, lane = threadIdx.x % 64;
  for (unsigned i = lane; i < 100; i += 64) states[wave][i] = x[i];
  int end = 100 - used[wave];
  if (end > 64) end = 64;
  for (unsigned i = lane; i < end; i += 64) x[100 + wave * 64 + i] = states[wave][i];
}
void launchAll(float *x, float *weights, unsigned *words, int *used, int length) {
  shortRows<<<1, 256>>>(x, length);
  eachRowLoadsTheSame<<<1, dim3(64, 4)>>>(x, weights);
  clampedByData<<<1, 256>>>(words, used);
}

__global__ void blockIsRow(float *out, const float *in, int pitch) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = in[blockIdx.x * pitch + threadIdx.x];
}

__global__ void step(float *x) { x[threadIdx.x] += 1; }
void startsAfterWarmUp(float *x, int rounds) {
  step<<<1, 64>>>(x);
  auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < rounds; ++round) {
    if (round == 10) start = std::chrono::steady_clock::now();
    step<<<1, 64>>>(x);
    hipDeviceSynchronize();
  }
  printf("%ld\n", long((std::chrono::steady_clock::now() - start).count()));
}

__global__ void stepsForLargerBlocks(float *x) {
  __shared__ float sums[128];
  sums[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (blockDim.x >= 256 && threadIdx.x < 128) x[threadIdx.x] = sums[threadIdx.x + 128];
}
__global__ void rowsOf64(float *x) {
  __shared__ float rows[32][65];
  for (int row = 0; row < 30; ++row) rows[row][threadIdx.x] = x[row * 64 + threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = rows[1][0];
}
__global__ void pitchedRows(float *x, int pitch, int width, int border) {
  extern __shared__ float window[];
  for (int column = threadIdx.x; column < width + border; column += 64)
    window[threadIdx.y * pitch + column] = x[threadIdx.y * 4096 + column];
  __syncthreads();
  x[threadIdx.y * 64 + threadIdx.x] = window[0];
}
__global__ void plain(float *x, int n) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) x[i] = 0;
}
void callersSettings(float *x, int pitch, int width, int border, int bytes, int threads) {
  pitchedRows<<<1, dim3(64, 4), bytes>>>(x, pitch, width, border);
  plain<<<(width + threads - 1) / threads, 64>>>(x, width);
}

// The first round is timed too, so this one is not right.
double startsInEachRound(float *x, int rounds) {
  double total = 0;
  step<<<1, 64>>>(x);
  for (int round = 0; round < rounds; ++round) {
    auto start = std::chrono::steady_clock::now();
    step<<<1, 64>>>(x);
    hipDeviceSynchronize();
    total += (std::chrono::steady_clock::now() - start).count(); // expect: async-timing warning
  }
  return total;
}
