// The last wavefront's spare lanes return, and the others still add their values.
#include <hip/hip_runtime.h>

__global__ void sum(const float *x, int n, float *total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float value = x[i];
  for (int step = warpSize / 2; step > 0; step /= 2)
    value += __shfl_down(value, step); // expect: shuffle-divergence warning
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, value);
}

int main() {
  const int n = 970;
  float *x, *total;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  hipMalloc(&total, sizeof(float));
  hipMemset(total, 0, sizeof(float));
  sum<<<(n + 255) / 256, 256>>>(x, n, total);
  return hipDeviceSynchronize() != hipSuccess;
}
