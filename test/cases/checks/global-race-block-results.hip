// Blocks that have each reduced their own part, and store that in one place.
#include <hip/hip_runtime.h>

__device__ float sumInShared(float own) {
  __shared__ float parts[256];
  parts[threadIdx.x] = own;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half)
      parts[threadIdx.x] += parts[threadIdx.x + half];
    __syncthreads();
  }
  return parts[0];
}

__global__ void oneTotal(const float *x, float *total, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  const float sum = sumInShared(i < n ? x[i] : 0);
  if (threadIdx.x == 0)
    *total = sum; // expect: global-race warning
}

__global__ void totalPerBlock(const float *x, float *totals, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  const float sum = sumInShared(i < n ? x[i] : 0);
  if (threadIdx.x == 0)
    totals[blockIdx.x] = sum;
}

__global__ void totalPerRow(const float *x, float *totals, int n) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  float sum = i < n ? x[blockIdx.y * n + i] : 0;
  for (int lane = 32; lane > 0; lane /= 2)
    sum += __shfl_down(sum, lane);
  if (threadIdx.x == 0)
    totals[blockIdx.y] = sum; // expect: global-race warning
}

// Every block works out the same norm, and then scales its own part.
__global__ void sameTotal(const float *weights, float *x, float *norm, int n) {
  const float sum = sumInShared(weights[threadIdx.x]);
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n)
    x[i] /= sum;
  if (threadIdx.x == 0)
    *norm = sum;
}

void reduce(float *x, const float *weights, float *totals, int n, int rows) {
  const int blocks = (n + 255) / 256;
  oneTotal<<<blocks, 256>>>(x, totals, n);
  totalPerBlock<<<blocks, 256>>>(x, totals, n);
  totalPerRow<<<dim3((n + 63) / 64, rows), 64>>>(x, totals, n);
  sameTotal<<<blocks, 256>>>(weights, x, totals, n);
}
