// Races where an index, a guard or a call cannot be read, and kernels that lack several barriers.
#include <cuda_runtime.h>

__device__ float blockSum(float value);
__device__ void report(float value);

__global__ void searchesTable(const float *edges, const float *x, int *bins) {
  __shared__ float table[256];
  table[threadIdx.x] = edges[threadIdx.x]; // expect: shared-race warning
  int at = 128;
  for (int step = bins[0]; step > 0; step /= 2)
    at += table[at] < x[threadIdx.x] ? step : -step;
  bins[threadIdx.x] = at;
}
__global__ void underRealTest(float *x) {
  __shared__ float sums[8];
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = threadIdx.x < blockDim.x / 32.f ? sums[threadIdx.x % 8] : 0;
}
__global__ void underTextureTest(cudaTextureObject_t mask, float *x) {
  __shared__ float tile[256];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  if (tex1Dfetch<float>(mask, threadIdx.x) > 0)
    x[threadIdx.x] = tile[255 - threadIdx.x];
}
__global__ void callOfOneThread(float *x) {
  __shared__ float tile[256];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  if (threadIdx.x == 0)
    report(x[0]);
  x[threadIdx.x] = tile[255 - threadIdx.x];
}
__global__ void callOfAll(float *x) {
  __shared__ float tile[256];
  tile[threadIdx.x] = x[threadIdx.x];
  const float sum = blockSum(x[threadIdx.x]);
  x[threadIdx.x] = tile[255 - threadIdx.x] / sum;
}
__global__ void pastFunctor(float *x, float (*weigh)(float)) {
  __shared__ float tile[256];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  const float weight = weigh(x[threadIdx.x]);
  x[threadIdx.x] = tile[255 - threadIdx.x] * weight;
}
__global__ void lacksTwo(float *x) {
  __shared__ float first[256], twin[256], second[256];
  first[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  twin[threadIdx.x] = x[threadIdx.x + 256];
  const float sum = first[255 - threadIdx.x] + twin[255 - threadIdx.x];
  second[threadIdx.x] = sum; // expect: shared-race warning
  x[threadIdx.x] = second[255 - threadIdx.x];
}
__global__ void clampedRows(float *to, const float *from, int last) {
  __shared__ float tile[256];
  const int row = min(int(threadIdx.x), last);
  tile[row] = from[row] * 2;
  __syncthreads();
  to[threadIdx.x] = tile[0];
}
// The number of a wave is known, though it went through a shuffle.
__global__ void unevenRounds(float *x, int rows) {
  __shared__ float tile[256];
  const int wave = __shfl(threadIdx.x / warpSize, 0);
  for (int row = wave; row < rows; row += 4) {
    tile[threadIdx.x] = x[row];
    __syncthreads(); // expect: barrier-divergence warning
  }
}

void run(float *x, float *y, int *bins, cudaTextureObject_t mask, float (*weigh)(float), int rows) {
  searchesTable<<<1, 256>>>(y, x, bins);
  underRealTest<<<1, 256>>>(x);
  underTextureTest<<<1, 256>>>(mask, x);
  callOfOneThread<<<1, 256>>>(x);
  callOfAll<<<1, 256>>>(x);
  pastFunctor<<<1, 256>>>(x, weigh);
  lacksTwo<<<1, 256>>>(x);
  clampedRows<<<1, 256>>>(x, y, 100);
  unevenRounds<<<1, 256>>>(x, rows);
}
