// The grid is rounded up, and the last block's 24 spare threads write past the end.
#include <hip/hip_runtime.h>

__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] *= 2; // expect: missing-bounds-check error
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(x, n);
  return hipDeviceSynchronize() != hipSuccess;
}
