#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void inBranch(float *x) { if (threadIdx.x < 128) __syncthreads(); } // expect: barrier-divergence warning
__global__ void unevenLoop(float *x, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) { x[i] = 0; __syncthreads(); } // expect: barrier-divergence warning
}
__global__ void perBlock(float *x, int n) { if (blockIdx.x >= n) return; __syncthreads(); }
__global__ void neverFires(float *x, int n) { if (GID >= n) return; __syncthreads(); }
__global__ void reverse(float *x) {
  __shared__ float s[256];
  s[threadIdx.x] = x[GID]; // expect: shared-race warning
  x[GID] = s[255 - threadIdx.x];
}
__global__ void tiles(float *x, int count) {
  __shared__ float s[256];
  for (int t = 0; t < count; ++t) {
    s[threadIdx.x] = x[t * 256 + threadIdx.x]; // expect: shared-race warning
    __syncthreads();
    x[threadIdx.x] += s[255 - threadIdx.x];
  }
}
__global__ void fencedTiles(float *x, int count) {
  __shared__ float s[256];
  for (int t = 0; t < count; ++t) {
    s[threadIdx.x] = x[t * 256 + threadIdx.x];
    __syncthreads();
    x[threadIdx.x] += s[255 - threadIdx.x];
    __syncthreads();
  }
}
__global__ void lateReset(int *x) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  atomicAdd(&total, x[GID]); // expect: shared-race warning
}
__global__ void sameValue(int *x) {
  __shared__ int flag, copy[64];
  flag = 1;
  copy[threadIdx.x % 64] = x[threadIdx.x % 64];
  __syncthreads();
  atomicAdd(&flag, copy[0]);
}
__global__ void lastWave(float *x) {
  __shared__ volatile float s[256];
  s[threadIdx.x] = x[GID];
  __syncthreads();
  if (threadIdx.x < 32) { s[threadIdx.x] += s[threadIdx.x + 32]; s[threadIdx.x] += s[threadIdx.x + 16]; }
}
__global__ void stridedFill(float *x, int n) {
  extern __shared__ float s[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = x[i];
  __syncthreads();
  x[0] = s[0];
}
void run(float *x, int *i, int n) {
  inBranch<<<1, 256>>>(x);
  unevenLoop<<<1, 256>>>(x, n);
  perBlock<<<(n + 3) / 4 * 4, 256>>>(x, n);
  neverFires<<<4, 256>>>(x, 1024);
  reverse<<<4, 256>>>(x);
  tiles<<<1, 256>>>(x, n);
  fencedTiles<<<1, 256>>>(x, n);
  lateReset<<<4, 256>>>(i);
  sameValue<<<4, 256>>>(i);
  lastWave<<<4, 256>>>(x);
  stridedFill<<<1, 256, n * sizeof(float)>>>(x, n);
}
