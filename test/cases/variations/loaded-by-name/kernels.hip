#include <hip/hip_runtime.h>
#define GID (blockIdx.x * blockDim.x + threadIdx.x)
extern "C" __global__ void fill(float *x, int n) { x[GID] = n; } // expect: missing-bounds-check error
extern "C" __global__ void scale(float *x, int n) { if (GID < n) x[GID] *= 2; }
