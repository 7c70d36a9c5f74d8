#include <hip/hip_runtime.h>
__global__ void fill(float *a, float *b, int first) {
  float *p = first ? a : b;
  p[blockIdx.x * blockDim.x + threadIdx.x] = 1;  // expect: missing-bounds-check error
}
void run(int first) {
  float *a, *b;
  hipMalloc(&a, 1000 * sizeof(float));
  hipMalloc(&b, 1001 * sizeof(float));
  fill<<<4, 256>>>(a, b, first);
}
