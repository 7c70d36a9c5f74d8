// What a kernel's guard shows, where its work or its buffer's size does not.
#include <cuda_runtime.h>
#include <torch/extension.h>
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float *rowOf(int row);

__global__ void unreadWork(int n) { if (GLOBAL < n) *rowOf(GLOBAL) = 0; }
void roundedDown(int n) { unreadWork<<<n / 256, 256>>>(n); }  // expect: grid-floor-division warning
void roundedUp(int n) { unreadWork<<<(n + 255) / 256, 256>>>(n); }

__global__ void resample(float *out, int width, float scale) {
  const int from = floorf(GLOBAL * scale);
  if (from >= 0 && from < width) out[GLOBAL] = from;
}
void underTestOfReals(float *out, int width, float scale) {
  resample<<<width / 64, 64>>>(out, width, scale);  // expect: grid-floor-division warning
}

__global__ void inChosenBlocks(float *x, int n) {
  if (GLOBAL <= n) x[GLOBAL] = 0;  // expect: out-of-bounds warning
}
void blockBySize(float *x, int n, int others) {
  const int block = n < 128 ? 64 : others < 128 ? 64 : 128;
  inChosenBlocks<<<n / block + 1, block>>>(x, n);
}

__global__ void sizedApart(float *x, int n) {
  if (GLOBAL <= n) x[GLOBAL] = 0;  // expect: out-of-bounds warning
}
void otherSize(int n, int capacity) {
  float *x;
  cudaMalloc(&x, capacity * sizeof(float));
  sizedApart<<<n / 256 + 1, 256>>>(x, n);
}

__global__ void walk(float *steps, long length, long count) {
  if (GLOBAL < count)
    for (long step = 1; step <= length; ++step) steps[step * count + GLOBAL] = 0;  // expect: out-of-bounds error
}
void byFirstSide(at::Tensor starts, long length) {
  at::Tensor steps = at::empty({length, starts.size(0)}, starts.options());
  walk<<<(starts.numel() + 255) / 256, 256>>>(steps.data_ptr<float>(), length, starts.numel());
}

__global__ void tileWithoutBarrier(float *x) {
  __shared__ float tile[16][16];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.y * 16 + threadIdx.x];  // expect: shared-race warning
  x[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
