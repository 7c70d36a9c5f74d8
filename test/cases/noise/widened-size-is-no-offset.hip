// 2 * C is widened for the size of shared memory. That the offset is a multiple of C is chance.
#include <hip/hip_runtime.h>

__global__ void touch(float *x) { x[threadIdx.x] = 0; }

void lastLayer(int layers, int rows, int C) {
  float *x;
  hipMalloc(&x, (size_t)layers * rows * C * sizeof(float) + 64 * sizeof(float));
  const size_t bytes = 2 * C * sizeof(float);
  touch<<<1, 64, bytes>>>(x + (size_t)rows * C * (layers > 0));
}
