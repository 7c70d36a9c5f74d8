// Races where a part that is the same for the whole block cannot be read.
#include <cuda_runtime.h>

__device__ int startOfTile();

__global__ void atUnreadStart(float *x, const int *starts) {
  __shared__ float tile[512];
  const int start = starts[blockIdx.x];
  tile[start + threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = tile[start + 255 - threadIdx.x];
}
__global__ void inTwoHalves(float *x, const int *starts) {
  extern __shared__ float halves[];
  halves[starts[0] + threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = halves[starts[1] + 255 - threadIdx.x];
}
__global__ void countsFromZero(const float *x, int *total) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0; // expect: shared-race warning
  if (x[threadIdx.x] > 0)
    atomicAdd(&count, 1);
  __syncthreads();
  *total = count;
}
template <int Block> __global__ void withBlockAsNumber(float *x) {
  __shared__ float tile[Block];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = tile[Block - 1 - threadIdx.x];
  __syncthreads();
}
void run(float *x, int *starts) {
  atUnreadStart<<<1, 256>>>(x, starts);
  inTwoHalves<<<1, 256, 2048>>>(x, starts);
  countsFromZero<<<1, 256>>>(x, starts);
}
