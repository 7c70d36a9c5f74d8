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
__global__ void inUnreadRows(float *x) {
  extern __shared__ float rows[];
  const int length = startOfTile();
  rows[threadIdx.x / 64 * length + threadIdx.x % 64] = x[threadIdx.x];
  __syncthreads();
}
__device__ void raiseTo(int *most, int value) {
  for (int seen = *most, was = -1; seen != was;)
    seen = atomicCAS(most, was = seen, max(seen, value));
}
__global__ void findsMost(int *x) {
  __shared__ int most;
  if (threadIdx.x == 0)
    most = 0;
  __syncthreads();
  raiseTo(&most, x[threadIdx.x]);
  __syncthreads();
  x[threadIdx.x] = most;
}
__global__ void copiesBest(int *x, const int *best) {
  __shared__ int genes[256];
  genes[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x != best[blockIdx.x])
    genes[threadIdx.x] = genes[best[blockIdx.x]];
  __syncthreads();
  x[threadIdx.x] = genes[0];
}
void run(float *x, int *starts) {
  inUnreadRows<<<1, 256, 4096>>>(x);
  findsMost<<<1, 256>>>(starts);
  copiesBest<<<1, 256>>>(starts, starts + 256);
  atUnreadStart<<<1, 256>>>(x, starts);
  inTwoHalves<<<1, 256, 2048>>>(x, starts);
  countsFromZero<<<1, 256>>>(x, starts);
}
