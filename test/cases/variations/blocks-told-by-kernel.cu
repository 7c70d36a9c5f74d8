// No launch is in view, and no barrier, but the kernel shows that its block has several wavefronts.
#include <cuda_runtime.h>

__global__ void partOfEachWarp(const float *in, float *out) {
  __shared__ float part[32];
  float sum = in[threadIdx.x];
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    sum += __shfl_down(sum, distance);
  if (threadIdx.x % warpSize == 0)
    part[threadIdx.x / warpSize] = sum; // expect: shared-race warning
  if (threadIdx.x == 0)
    *out = part[0] + part[1];
}

// Two warps of 32 are one wavefront.
__global__ void partOfTwoWarps(const float *in, float *out) {
  __shared__ float part[2];
  if (threadIdx.x % 32 == 0)
    part[threadIdx.x / 32] = in[threadIdx.x];
  if (threadIdx.x == 0)
    *out = part[0] + part[1];
}

__global__ void stepOfGrid(const float *scale, float *x) {
  __shared__ float own;
  if (threadIdx.x == 0)
    own = scale[blockIdx.x]; // expect: shared-race warning
  x[blockIdx.x * 256 + threadIdx.x] *= own;
}

__global__ void stepOfOneWave(const float *scale, float *x) {
  __shared__ float own;
  if (threadIdx.x == 0)
    own = scale[blockIdx.x];
  x[blockIdx.x * 256 + threadIdx.x] *= own;
  x[blockIdx.x * 256 + threadIdx.x + 64] *= own;
  x[blockIdx.x * 256 + threadIdx.x + 128] *= own;
  x[blockIdx.x * 256 + threadIdx.x + 192] *= own;
}

// The flag may be cleared after a thread of another wave has raised it.
__global__ void raisesFlagTooSoon(const float *x, int *found) {
  __shared__ int flag;
  if (threadIdx.x == 0)
    flag = 0;
  if (__any(x[threadIdx.x] < 0))
    flag = 1; // expect: shared-race warning
  __syncthreads();
  found[blockIdx.x] = flag;
}
