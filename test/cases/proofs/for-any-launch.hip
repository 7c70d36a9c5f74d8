// What holds for any launch is proved even if one launch was not followed; a condition is not.
#include <hip/hip_runtime.h>

__constant__ int Count[1];
__constant__ float Weights[4];

__global__ void weigh(float *x) { // bounds: undecided
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < Count[0])
    x[i] *= Weights[threadIdx.x % 4];
}

__global__ void local() { // bounds: proved
  __shared__ float sums[4];
  if (threadIdx.x < 4)
    sums[threadIdx.x] = Weights[threadIdx.x];
}

__global__ void clear(float *x, int n) { // bounds: undecided
  if (threadIdx.x < n)
    x[threadIdx.x] = 0;
}

void levels(int n) {
  float *x;
  hipMalloc(&x, n * sizeof(float));
  if (n > 0) {
  again:
    weigh<<<n, 64>>>(x);
    local<<<n, 64>>>();
    clear<<<1, 64>>>(x, n);
  }
  if (--n > 0)
    goto again;
}
