// The matrix is sized in 64 bits, and indexed in 32.
#include <hip/hip_runtime.h>

__global__ void clear(float *x, int columns) {
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    x[blockIdx.x * columns + column] = 0; // expect: index-overflow warning
}

float *zeros(int rows, int columns) {
  if (rows < 1)
    return nullptr;
  float *x;
  hipMalloc(&x, size_t(rows) * columns * sizeof(float));
  clear<<<rows, 256>>>(x, columns);
  return hipDeviceSynchronize() == hipSuccess ? x : nullptr;
}
