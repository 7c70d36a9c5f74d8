// args: --target=sm_80
// Faults that the kernel shows by itself.
#include <cuda_runtime.h>

__global__ void leavesBeforeItSums(const float *x, float *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float value = x[i];
  for (int step = 16; step > 0; step /= 2)
    value += __shfl_down_sync(0xffffffff, value, step); // expect: shuffle-divergence warning
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, value);
}

__global__ void takesTheMaskForAWidth(float *x) {
  float value = x[threadIdx.x];
  for (int step = 1; step < 16; step *= 2) {
    float below = __shfl_up_sync(0xf, value, step); // expect: shuffle-divergence warning
    if (threadIdx.x % 16 >= step)
      value += below;
  }
  x[threadIdx.x] = value;
}

__global__ void mayHaveOnlyFourThreads(float *x) {
  x[threadIdx.x] = __shfl_xor_sync(0xf, x[threadIdx.x], 2);
}

__global__ void shufflesInOneLane(float *x) {
  float value = x[threadIdx.x];
  if (threadIdx.x % 32 == 0)
    x[threadIdx.x] = __shfl_down_sync(0xffffffff, value, 1); // expect: shuffle-divergence warning
}
