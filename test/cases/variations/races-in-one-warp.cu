// args: --target=sm_80
// The threads of a warp are scheduled on their own from Volta on.
#include <cuda_runtime.h>

__global__ void mirrors(float *x) {
  __shared__ float tile[32];
  tile[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  x[threadIdx.x] = tile[31 - threadIdx.x];
}
__global__ void waitsForWarp(float *x) {
  __shared__ float tile[32];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncwarp();
  x[threadIdx.x] = tile[31 - threadIdx.x];
}
void run(float *x) {
  mirrors<<<1, 32>>>(x);
  waitsForWarp<<<1, 32>>>(x);
}
