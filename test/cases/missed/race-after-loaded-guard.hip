// What the guard loads is the same for the whole block.
#include <hip/hip_runtime.h>
__global__ void flip(const int *live, float *x) {
  __shared__ float s[256];
  if (!live[blockIdx.x]) return;
  float *row = x + blockIdx.x * 256;
  for (int round = 0; round < live[blockIdx.x]; ++round) {
    s[threadIdx.x] = row[threadIdx.x];  // expect: shared-race warning
    __syncthreads();
    row[threadIdx.x] = s[255 - threadIdx.x];
  }
}
void run(const int *live, float *x, int rows) { flip<<<rows, 256>>>(live, x); }
