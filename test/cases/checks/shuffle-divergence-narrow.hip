// A reduction over 32 lanes makes two sums in a wavefront, and data may keep any lane away.
#include <hip/hip_runtime.h>

__global__ void sumOfHalves(const float *x, float *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float value = x[i];
  for (int step = 16; step > 0; step /= 2)
    value += __shfl_down(value, step); // expect: shuffle-divergence warning
  if (threadIdx.x % 32 == 0)
    atomicAdd(y, value);
}

__global__ void firstOfPositive(const int *x, int *y) {
  const int value = x[threadIdx.x];
  if (value > 0)
    y[threadIdx.x] = __shfl(value, 0); // expect: shuffle-divergence warning
}

__global__ void firstOfRow(const int *isUsed, const int *x, int *y) {
  if (isUsed[threadIdx.x / 64] > 0)
    y[threadIdx.x] = __shfl(x[threadIdx.x], 0);
}

__global__ void countOfPositive(const int *x, int *y, int *seen) {
  const int value = x[threadIdx.x];
  if (value > 0)
    y[threadIdx.x] = __popcll(__ballot_sync(~0ull, value > 5)); // expect: shuffle-divergence warning
  seen[threadIdx.x] = 1;
}
