// The guard is there, but it lets thread n through.
#include <hip/hip_runtime.h>

__global__ void clear(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    x[i] = 0; // expect: out-of-bounds error
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  clear<<<(n + 255) / 256, 256>>>(x, n);
  return hipDeviceSynchronize() != hipSuccess;
}
