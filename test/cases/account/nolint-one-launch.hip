#include <hip/hip_runtime.h>
__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] *= 2;  // expect: missing-bounds-check error
}
int main() {
  float *x, *y;
  hipMalloc(&x, 1000 * sizeof(float));
  hipMalloc(&y, 2000 * sizeof(float));
  scale<<<4, 256>>>(x, 1000);  // NOLINT
  scale<<<8, 256>>>(y, 2000);
}
