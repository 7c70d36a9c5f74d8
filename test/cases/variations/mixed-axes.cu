// A row that is made of the column's index reaches only a diagonal.
#include <cuda_runtime.h>

#define FILL(name, row)                                                         \
  __global__ void name(float *out, int w, int h) {                              \
    const int x = blockIdx.x * blockDim.x + threadIdx.x;                        \
    const int y = row;                                                          \
    if (x < w && y < h)                                                         \
      out[y * w + x] = 1;                                                       \
  }                                                                             \
  void name##Launcher(float *out, int w, int h) {                               \
    name<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(out, w, h);      \
  }

FILL(fillsAll, blockIdx.y * blockDim.y + threadIdx.y)
FILL(takesThreadOfColumn, blockIdx.y * blockDim.y + threadIdx.x)  // expect: incomplete-grid warning
FILL(takesBlockOfColumn, blockIdx.x * blockDim.y + threadIdx.y)  // expect: incomplete-grid warning

__global__ void fillsDiagonalTiles(float *out, int n) {
  const int x = blockIdx.x * 16 + threadIdx.x;
  const int y = blockIdx.x * 16 + threadIdx.y;
  if (x < n && y < n)
    out[y * n + x] = 1;
}
void launchOnDiagonal(float *out, int n) { fillsDiagonalTiles<<<(n + 15) / 16, dim3(16, 16)>>>(out, n); }
