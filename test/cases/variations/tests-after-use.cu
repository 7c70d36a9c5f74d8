// An index from the data that the kernel tests for its sign, before or after it is used.
#include <cuda_runtime.h>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void loadsFirst(float *y, const float *x, const int *next, int n) {
  if (GID >= n)
    return;
  const int other = next[GID];
  const float value = x[other]; // expect: out-of-bounds warning
  y[GID] = other == -1 ? 0 : value;
}
__global__ void projects(float *y, const float *image, const float *x, int width, int n) {
  if (GID >= n)
    return;
  const int row = __float2int_rn(x[GID]);
  const float value = image[row * width + 3]; // expect: out-of-bounds warning
  y[GID] = row < 0 ? 0 : value;
}
__global__ void testsFirst(float *y, const float *x, const int *next, int n) {
  if (GID >= n)
    return;
  const int other = next[GID];
  y[GID] = other >= 0 ? x[other] : 0;
  if (other < 0)
    y[GID] = 1;
}
__global__ void shifts(float *y, const float *x, const int *distances, int n) {
  if (GID >= n)
    return;
  const int distance = distances[0];
  const float value = x[GID + distance];
  y[GID] = distance < 0 ? -value : value;
}
__device__ float weightOf(int other) { return other < 0 ? 0 : 1; }
__global__ void callsHelper(float *y, const float *x, const int *next) {
  const int other = next[threadIdx.x];
  const float value = x[other];
  y[threadIdx.x] = value * weightOf(other);
}
