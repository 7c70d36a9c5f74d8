#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void blur(float *x) { x[GID] = 0; } // expect: missing-bounds-check error
__global__ void sharpen(float *x, int n) { if (GID < n) x[GID] = 0; }
__global__ void tile(float *x) { x[GID] = 0; }

void runBlur(dim3 grid, dim3 block, float *x) { blur<<<grid, block>>>(x); }
void runSharpen(int blocks, float *x, int n) { sharpen<<<blocks, 256>>>(x, n); }
void runTile(const dim3 &grid, float *x) {
  tile<<<grid, 256>>>(x);
  hipDeviceSynchronize();
}
