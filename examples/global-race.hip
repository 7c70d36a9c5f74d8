// Every thread loads the total, adds to it and stores it, so most of the additions are lost.
#include <hip/hip_runtime.h>

__global__ void sum(const float *x, int n, float *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    *total += x[i]; // expect: global-race warning
}

int main() {
  const int n = 1000;
  float *x, *total;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  hipMalloc(&total, sizeof(float));
  hipMemset(total, 0, sizeof(float));
  sum<<<(n + 255) / 256, 256>>>(x, n, total);
  return hipDeviceSynchronize() != hipSuccess;
}
