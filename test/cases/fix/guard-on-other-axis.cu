// Only rows are guarded, so a larger grid.x would write past the end of a row.
#include <cuda_runtime.h>
__global__ void twice(float *x, int rows, int width) {
  int col = (32 * blockIdx.x + threadIdx.x) * 2;
  int row = 4 * blockIdx.y + threadIdx.y;
  if (row >= rows) return;
  x[row * width + col] *= 2;
  x[row * width + col + 1] *= 2;
}
void run(float *x, int rows, int width) {
  dim3 block(32, 4), grid;
  grid.x = ((width + 31) / 32) / 2; // expect: grid-floor-division warning
  grid.y = (rows + 3) / 4;
  twice<<<grid, block>>>(x, rows, width);
}
