// No guard. Found if grid_for is defined in this file; silent when it is in grid.cu, in the same run.
#include <cuda_runtime.h>
dim3 grid_for(size_t n);
__global__ void scale(int n, float a, float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] *= a;  // expect: missing-bounds-check warning
}
void scale_gpu(int n, float a, float *x) { scale<<<grid_for(n), 256>>>(n, a, x); }
