#include <hip/hip_runtime.h>
__global__ void zero(float *x) { x[threadIdx.x] = 0; }
void clear(float *x) { zero<<<1, 256>>>(x); }
