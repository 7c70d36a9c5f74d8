// A guarded kernel, a rounded-up grid, whole wavefronts and an honest timer: no findings.
#include <hip/hip_runtime.h>
#include <chrono>
#include <cstdio>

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
  hipDeviceSynchronize();
  auto start = std::chrono::steady_clock::now();
  scale<<<(n + 255) / 256, 256>>>(x, n);
  if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess)
    return 1;
  auto stop = std::chrono::steady_clock::now();
  std::printf("%f s\n", std::chrono::duration<double>(stop - start).count());
  return hipFree(x) != hipSuccess;
}
