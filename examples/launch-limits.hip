// A block can have at most 1024 threads.
#include <hip/hip_runtime.h>

__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  scale<<<1, 2048>>>(x, n); // expect: launch-limits error
  return hipDeviceSynchronize() != hipSuccess;
}
