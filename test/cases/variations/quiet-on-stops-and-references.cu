// Threads that stop the launch, barriers for some threads, and memory that the host only names.
// silent: barrier-divergence shared-race host-device-pointer uninitialized-read out-of-bounds misaligned-access
#include "logging/check.h"
#include <cassert>
#include <cuda_runtime.h>
#include <thrust/for_each.h>

__global__ void assertsOnData(int *x, const int *y, int n) {
  __shared__ int parts[256];
  for (int i = 0; i < n; ++i) {
    parts[threadIdx.x] = i;
    __syncthreads();
    if (threadIdx.x == 0) {
      x[i] = parts[3];
      assert(y[i] >= 0);
    }
    __syncthreads();
  }
}
__global__ void waitsInHalves(float *x) {
  __shared__ float tile[128];
  if (threadIdx.x < 128) {
    tile[threadIdx.x] = x[threadIdx.x];
    asm volatile("bar.sync 1, 128;");
    x[threadIdx.x] = tile[127 - threadIdx.x];
  }
}
__global__ void stagesOffsets(int *lengths, const int *offsets, int tables) {
  extern __shared__ int staged[];
  for (int i = threadIdx.x; i <= tables; i += blockDim.x)
    staged[i] = offsets[i];
  __syncthreads();
  for (int i = threadIdx.x; i < tables; i += blockDim.x)
    lengths[i] = staged[i + 1] - staged[i];
}
__global__ void setsReference(float &x) { x = 1; }
__global__ void copiesRows(float *to, const float *from, int row) {
  *(float4 *)(to + blockIdx.x * 4) = *(const float4 *)(from + blockIdx.x * row);
}
void run(float *x, int *y, int n, int row) {
  assertsOnData<<<1, 256>>>(y, y + n, n);
  waitsInHalves<<<1, 256>>>(x);
  stagesOffsets<<<1, 256, 4 * (n + 1)>>>(y, y + n, n);
  CHECK(row % 4 == 0) << "rows must be aligned";
  copiesRows<<<n, 64>>>(x, x + 4 * n, row);
}
void onDevice(int *first, int *last) {
  float *result, copy;
  cudaMalloc(&result, sizeof(float));
  setsReference<<<1, 1>>>(*result);
  cudaMemcpy(&copy, result, sizeof(float), cudaMemcpyDeviceToHost);
  thrust::for_each(first, last, [=] __device__(int &i) { i = *result; });
  cudaFree(result);
}
