// A ballot has 64 bits here, and __popc counts only the low 32.
#include <hip/hip_runtime.h>

__global__ void countLarge(const float *x, int n, int *count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int large = __popc(__ballot(i < n && x[i] > 0.5f)); // expect: warp-size-assumption warning
  if (i % warpSize == 0)
    atomicAdd(count, large);
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  int *count;
  hipMalloc(&count, sizeof(int));
  hipMemset(count, 0, sizeof(int));
  countLarge<<<(n + 255) / 256, 256>>>(x, n, count);
  return hipDeviceSynchronize() != hipSuccess;
}
