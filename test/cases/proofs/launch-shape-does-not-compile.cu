// status: partial
// The launch cannot be read, but what the kernel needs of any launch can.
#include <cuda.h>
__global__ void negate(float *x, int n) { // bounds: conditional
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = -x[i];
}
CUresult run(float *x, int n) {
  if (!x) return CUDA_ERROR_NOT_INITIALIZED;
  negate<<<blocksFor(n), THREADS>>>(x, n);
  return CUDA_SUCCESS;
}
