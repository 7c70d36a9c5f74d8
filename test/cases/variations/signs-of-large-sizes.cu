// The code shows by its own arithmetic that it expects more than fits.
#include <cuda_runtime.h>
#define GLOBAL (int)(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void clear(float *x, int n) {
  if (GLOBAL < n)
    x[GLOBAL] = 0;
}
void runClear(float *x, int n) {
  const int block = (n + 63) / 64 * 64;
  clear<<<(n + block - 1) / block, block>>>(x, n); // expect: launch-limits warning
}

__global__ void clearRow(float *x, int row, int columns) {
  if (GLOBAL >= columns)
    return;
  const size_t at = row * columns + GLOBAL; // expect: index-overflow warning
  x[at] = 0;
}
void runClearRow(float *x, int row, int columns) { clearRow<<<(columns + 255) / 256, 256>>>(x, row, columns); }
