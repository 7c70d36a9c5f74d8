// A block that grows with the data, although the kernel's loop would take any block.
#include <algorithm>

__global__ void clearRow(float *x, int width) {
  for (int j = threadIdx.x; j < width; j += blockDim.x)
    x[blockIdx.x * (size_t)width + j] = 0;
}

void rounded(float *x, int rows, int width) {
  clearRow<<<rows, (width + 63) / 64 * 64>>>(x, width); // expect: launch-limits warning
}

void capped(float *x, int rows, int width) {
  clearRow<<<rows, std::min((width + 63) / 64 * 64, 1024)>>>(x, width);
}

__global__ void clearAll(float *x, long n) {
  for (long i = blockIdx.x * (long)blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] = 0;
}

void swapped(float *x, long n) {
  const int threads = std::min(n, 1024L);
  const int blocks = (n + threads - 1) / threads;
  clearAll<<<threads, blocks>>>(x, n); // expect: launch-limits warning
}
