// The grid assumes blocks of 256, so half of x is never processed.
#include <cuda_runtime.h>
__global__ void twice(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}
void run(float *x, int n) { twice<<<(n + 255) / 256, 128>>>(x, n); }  // expect: incomplete-grid warning
