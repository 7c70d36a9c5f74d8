#include <hip/hip_runtime.h>

__global__ void clearRows(float *out, int rows) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row > rows)
    return;
  if (threadIdx.x == 0)
    out[row] = 0; // expect: out-of-bounds warning
}

void clearPart(float *out, long first, long last) {
  const int rows = last - first;
  clearRows<<<(rows + 1) / 2, dim3(64, 2)>>>(out, rows);
}
