#include <hip/hip_runtime.h>

__global__ void groupSums(const float *x, float *sums, int count, int lanesEach) {
  __shared__ float parts[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i / lanesEach >= count)
    return;
  parts[threadIdx.x] = x[i];
  __syncthreads(); // expect: barrier-divergence warning
  if (i % lanesEach == 0)
    sums[i / lanesEach] = parts[threadIdx.x];
}

void launch(int blocks, const float *x, float *sums, int count) {
  groupSums<<<blocks, 256>>>(x, sums, count, 4);
}
