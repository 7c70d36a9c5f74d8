#include <hip/hip_runtime.h>
#include <cstring>
__global__ void fill(float *x, float v) {
  memcpy(x + blockIdx.x * blockDim.x + threadIdx.x, &v, sizeof v);  // expect: missing-bounds-check error
}
int main() {
  float *x;
  hipMalloc(&x, 1000 * sizeof(float));
  fill<<<4, 256>>>(x, 1);
}
