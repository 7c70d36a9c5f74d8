// Only the last step of this reduction reads a lane that its own test has turned away.
#include <hip/hip_runtime.h>

__global__ void columnSums(const float *x, float *sums, int rows) {
  float sum = 0;
  for (int row = threadIdx.x; row < rows; row += blockDim.x)
    sum += x[threadIdx.y * rows + row];
  for (int lane = 1; lane < blockDim.x; lane *= 2)
    if (threadIdx.x + lane < blockDim.x)
      sum += __shfl_down(sum, lane); // expect: shuffle-divergence warning
  if (threadIdx.x == 0)
    sums[threadIdx.y] = sum;
}

void sumColumns(const float *x, float *sums, int rows) {
  columnSums<<<1, dim3(min(64, rows), 4)>>>(x, sums, rows);
}
