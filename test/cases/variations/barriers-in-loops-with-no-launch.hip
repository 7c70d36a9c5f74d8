// A loop over a row ends unevenly, and no launch says that rows are padded.
#include <hip/hip_runtime.h>

__global__ void strided(int *x, int n) {
  __shared__ int tile[256];
  for (int i = threadIdx.x; i < n; i += 256) {
    tile[threadIdx.x] = x[blockIdx.x * n + i];
    __syncthreads(); // expect: barrier-divergence warning
    x[blockIdx.x * n + i] = tile[0];
    __syncthreads();
  }
}

__global__ void leftEarly(int *x, int n) {
  __shared__ int tile[256];
  for (int round = 0; round < (n + 255) / 256; ++round) {
    const int i = round * 256 + threadIdx.x;
    if (i >= n)
      break;
    tile[threadIdx.x] = x[blockIdx.x * n + i];
    __syncthreads(); // expect: barrier-divergence warning
    x[blockIdx.x * n + i] = tile[0];
    __syncthreads();
  }
}

__global__ void guardedWork(int *x, int n) {
  __shared__ int tile[256];
  for (int start = 0; start < n; start += 256) {
    const int i = start + threadIdx.x;
    tile[threadIdx.x] = i < n ? x[blockIdx.x * n + i] : 0;
    __syncthreads();
    if (i < n)
      x[blockIdx.x * n + i] = tile[0];
    __syncthreads();
  }
}

__global__ void assertedRound(int *x, int n) {
  __shared__ int tile[256];
  assert(n % 256 == 0);
  for (int i = threadIdx.x; i < n; i += 256) {
    tile[threadIdx.x] = x[blockIdx.x * n + i];
    __syncthreads();
    x[blockIdx.x * n + i] = tile[0];
    __syncthreads();
  }
}
