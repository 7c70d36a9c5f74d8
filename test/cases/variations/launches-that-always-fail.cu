#include <cuda_runtime.h>

__global__ void fill(float *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] = 0;
}
__global__ void elsewhere(float *x);

void withSpares(float *x, unsigned short n) {
  elsewhere<<<1, n + 1050>>>(x); // expect: launch-limits error
}

int main() {
  float *x;
  cudaMalloc(&x, 64 * sizeof(float));
  for (int n = 1; n <= 64; ++n)
    fill<<<n / 64, 64>>>(x, n); // expect: grid-floor-division warning
  int units;
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
  elsewhere<<<dim3(units, units, units), dim3(1024, 1024, 1024)>>>(x); // expect: launch-limits error
  cudaFree(x);
}
