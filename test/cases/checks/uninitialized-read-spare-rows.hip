// Rows past the data add up what nobody wrote, and nobody takes their sums.
#include <hip/hip_runtime.h>

__global__ void sumRows(const float *x, float *sums, int rows) {
  __shared__ float part[8][64];
  const int row = blockIdx.x * 8 + threadIdx.y;
  if (row < rows)
    part[threadIdx.y][threadIdx.x] = x[row * 64 + threadIdx.x];
  __syncthreads();
  for (int step = 32; step > 0; step /= 2) {
    if (threadIdx.x < step)
      part[threadIdx.y][threadIdx.x] += part[threadIdx.y][threadIdx.x + step]; // expect: uninitialized-read note
    __syncthreads();
  }
  if (threadIdx.x == 0 && row < rows)
    sums[row] = part[threadIdx.y][0];
}

void launch(const float *x, float *sums) { sumRows<<<2, dim3(64, 8)>>>(x, sums, 12); }
