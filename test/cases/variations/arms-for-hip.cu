// A CUDA file that is also built by hipcc is read as hipcc reads it.
#include <cuda_runtime.h>

#ifndef __HIP_PLATFORM_AMD__
#define WAVE 32
#define shuffleDown(value, by) __shfl_down_sync(0xffffffff, value, by)
#else
#define WAVE 64
#define shuffleDown(value, by) __shfl_down(value, by)
#endif

__global__ void sums(const float *x, float *out) {  // bounds: conditional
  __shared__ float lanes[WAVE];
  float sum = x[threadIdx.x];
  for (int by = warpSize / 2; by > 0; by /= 2) sum += shuffleDown(sum, by);
  if (threadIdx.x < warpSize) lanes[threadIdx.x] = sum;
  __syncthreads();
  out[threadIdx.x] = lanes[0];
}
void run(const float *x, float *out) {
  sums<<<1, 256>>>(x, out);
  cudaDeviceSynchronize();
}

// The block is one wavefront on either way.
__global__ void reverse(float *x) {  // bounds: conditional
  __shared__ float tile[64];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[63 - threadIdx.x];
}
void runAsWanted(float *x, int wanted) { reverse<<<1, wanted != 64 ? 64 : wanted>>>(x); }
