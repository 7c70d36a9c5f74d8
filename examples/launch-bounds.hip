// The kernel is compiled for at most 256 threads a block, and is given 512.
#include <hip/hip_runtime.h>

__global__ void __launch_bounds__(256) scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  scale<<<(n + 511) / 512, 512>>>(x, n); // expect: launch-bounds error
  return hipDeviceSynchronize() != hipSuccess;
}
