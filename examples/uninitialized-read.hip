// The total is added to, and nothing has set it to 0.
#include <hip/hip_runtime.h>

__global__ void sum(const float *x, int n, float *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(total, x[i]); // expect: uninitialized-read warning
}

int main() {
  const int n = 1000;
  float *x, *total;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  hipMalloc(&total, sizeof(float));
  sum<<<(n + 255) / 256, 256>>>(x, n, total);
  return hipDeviceSynchronize() != hipSuccess;
}
