// A kernel's own tests of its inputs choose the witness for the code behind them.
#include <cuda_runtime.h>
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void fewRows(float *x, int n, int rows) {
  if (rows > 100)
    return;
  x[GLOBAL] = n; // expect: missing-bounds-check warning
}
void runFewRows(float *x, int n, int rows) { fewRows<<<(n + 255) / 256, 256>>>(x, n, rows); }

__global__ void staged(float *sums, const float *x, int n, int rows) {
  __shared__ float partial[128];
  if (rows <= 128) {
    if (threadIdx.x < rows)
      partial[threadIdx.x] = 0;
    if (GLOBAL < n)
      atomicAdd(&partial[GLOBAL % rows], x[GLOBAL]); // expect: shared-race warning
    __syncthreads();
    if (threadIdx.x < rows)
      atomicAdd(&sums[threadIdx.x], partial[threadIdx.x]);
  }
}
void runStaged(float *sums, const float *x, int n, int rows) {
  staged<<<(n + 255) / 256, 256>>>(sums, x, n, rows);
}

__global__ void waitsInside(float *x, int n, int rows) {
  __shared__ float tile[256];
  if (rows <= 128 && GLOBAL < n) {
    tile[threadIdx.x] = x[GLOBAL];
    __syncthreads(); // expect: barrier-divergence warning
    x[GLOBAL] = tile[0];
  }
}
void runWaitsInside(float *x, int n, int rows) { waitsInside<<<(n + 255) / 256, 256>>>(x, n, rows); }

// The host keeps the kernel off that path.
__global__ void neverFew(float *x, int n, int rows) {
  if (rows <= 100)
    x[GLOBAL] = n;
}
void runNeverFew(float *x, int n, int rows) {
  if (rows > 100)
    neverFew<<<(n + 255) / 256, 256>>>(x, n, rows);
}
