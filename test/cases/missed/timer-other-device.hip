#include <hip/hip_runtime.h>
#include <chrono>
#include <cstdio>
__global__ void work(float *x, int n) { int i = blockIdx.x * 256 + threadIdx.x; if (i < n) x[i] = x[i] * 2 + 1; }
int main() {
  const int n = 1 << 20; float *x, *y;
  hipMalloc(&x, n * 4); hipMalloc(&y, n * 4);
  auto a = std::chrono::steady_clock::now();
  hipSetDevice(0); work<<<n / 256, 256>>>(x, n); hipSetDevice(1); hipDeviceSynchronize();
  auto b = std::chrono::steady_clock::now();  // expect: async-timing warning
  printf("%f\n", std::chrono::duration<double>(b - a).count());
}
