// 96 threads are three warps of 32, but one and a half wavefronts of 64.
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
  scale<<<(n + 95) / 96, 96>>>(x, n); // expect: block-size-wavefront warning
  return hipDeviceSynchronize() != hipSuccess;
}
