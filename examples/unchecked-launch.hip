// If this launch failed, nothing would say so. The note is shown under --strict.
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
  scale<<<(n + 255) / 256, 256>>>(x, n); // expect: unchecked-launch note
}
