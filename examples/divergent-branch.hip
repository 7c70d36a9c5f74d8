// Odd and even lanes take different arms, so every wavefront runs both.
#include <hip/hip_runtime.h>

__global__ void mix(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  if (i % 2 == 0) // expect: divergent-branch warning
    x[i] = sinf(x[i]);
  else
    x[i] = expf(x[i]);
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  mix<<<(n + 255) / 256, 256>>>(x, n);
  return hipDeviceSynchronize() != hipSuccess;
}
