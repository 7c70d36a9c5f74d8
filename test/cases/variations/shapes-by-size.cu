// The host has one shape of launch for usual sizes, and another for large ones.
#include <cuda_runtime.h>
#include <torch/extension.h>

__global__ void scale(float *x, int n) {
  const size_t i = (size_t(blockIdx.y) * gridDim.x + blockIdx.x) * 256 + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

void foldsDown(float *x, int n) {
  dim3 grid((n + 255) / 256);
  if (n > 1000000) {
    grid.y = grid.x / 1024; // expect: grid-floor-division warning
    grid.x = 1024;
  }
  scale<<<grid, 256>>>(x, n);
}

void foldsUp(float *x, int n) {
  dim3 grid((n + 255) / 256);
  if (n > 1000000) {
    grid.y = (grid.x + 1023) / 1024;
    grid.x = 1024;
  }
  scale<<<grid, 256>>>(x, n);
}

__device__ __managed__ float weights[1000];

__global__ void clear(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 0; } // expect: missing-bounds-check error

void clearWeights() { clear<<<(1000 + 255) / 256, 256>>>(weights); }

__global__ void clearPoints(float *x, int64_t points) {
  const int64_t i = int64_t(blockIdx.x) * 256 + threadIdx.x;
  for (int axis = 0; i < points && axis < 3; ++axis)
    x[3 * i + axis] = 0;
}

// A side of 3 divides the count.
void ofTriples(torch::Tensor points) {
  TORCH_CHECK(points.size(-1) == 3);
  const int64_t count = points.numel() / 3;
  clearPoints<<<(count + 255) / 256, 256>>>(points.data_ptr<float>(), count);
}

__global__ void stencil(float *y, const float *x, long w, long h) {
  const long i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i > 0 && i < w - 1 && j > 0 && j <= h - 1)
    y[j * w + i] = x[(j - 1) * w + i] + x[(j + 1) * w + i]; // expect: out-of-bounds warning
}

size_t bytesFor(int n);

__global__ void upToCount(float *x, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i <= n)
    x[i] = 0; // expect: out-of-bounds warning
}

void withUnreadSize(int n) {
  float *x;
  cudaMalloc(&x, bytesFor(n));
  upToCount<<<(n + 255) / 256, 256>>>(x, n);
  cudaFree(x);
}

__global__ void testsOnlyItsBlock(float *x, int n) {
  if (blockIdx.x < (n + 255) / 256)
    x[blockIdx.x * 256 + threadIdx.x] = 0; // expect: missing-bounds-check warning
}

void byBlocks(float *x, int n) { testsOnlyItsBlock<<<(n + 255) / 256, 256>>>(x, n); }
