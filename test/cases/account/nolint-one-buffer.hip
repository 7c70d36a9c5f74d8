#include <hip/hip_runtime.h>
__global__ void fill(float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 1;  // NOLINT(missing-bounds-check)
  y[i] = 1;  // expect: missing-bounds-check error
}
int main() {
  float *x, *y;
  hipMalloc(&x, 1000 * sizeof(float));
  hipMalloc(&y, 1000 * sizeof(float));
  fill<<<4, 256>>>(x, y);
}
