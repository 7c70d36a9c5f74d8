// The clock stops when the launch call returns, long before the kernel ends.
#include <hip/hip_runtime.h>
#include <chrono>
#include <cstdio>

__global__ void relax(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; i < n && round < 20000; ++round)
    x[i] = x[i] * 0.5f + 1;
}

int main() {
  const int n = 1000;
  float *x;
  hipMalloc(&x, n * sizeof(float));
  hipMemset(x, 0, n * sizeof(float));
  hipDeviceSynchronize();
  auto start = std::chrono::steady_clock::now();
  relax<<<(n + 255) / 256, 256>>>(x, n);
  auto stop = std::chrono::steady_clock::now(); // expect: async-timing warning
  std::printf("%f s\n", std::chrono::duration<double>(stop - start).count());
  return hipDeviceSynchronize() != hipSuccess;
}
