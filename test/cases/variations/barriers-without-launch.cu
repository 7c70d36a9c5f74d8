// With no launch in view, a barrier under a test that some thread of any block fails.
#include <cuda_runtime.h>

__global__ void halving(float *out) {
  extern __shared__ float sums[];
  const int rank = threadIdx.y * blockDim.x + threadIdx.x;
  for (int half = blockDim.x * blockDim.y / 2; half > 0; half >>= 1)
    if (rank < half) {
      sums[rank] += sums[rank + half];
      __syncthreads();  // expect: barrier-divergence warning
    }
  if (rank == 0) *out = sums[0];
}

template <int Limit> __device__ void underLimit(float *x) {
  __shared__ float tile[128];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < Limit) {
    x[threadIdx.x] = tile[127 - threadIdx.x];
    __syncthreads();  // expect: barrier-divergence warning
  }
}
__global__ void halfOfTile(float *x) { underLimit<64>(x); }

__global__ void wholeTile(float *x) {
  __shared__ float tile[128];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 128) {
    x[threadIdx.x] = tile[127 - threadIdx.x];
    __syncthreads();
  }
}
