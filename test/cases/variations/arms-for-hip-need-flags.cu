// An arm for HIP that needs a macro from the build is passed over for the one that can be read.
#include <cuda_runtime.h>

#ifdef __HIP_PLATFORM_AMD__
constexpr int Width = WIDTH_OF_BUILD;
#else
constexpr int Width = 64;
#endif

__global__ void reverse(float *x) {  // bounds: conditional
  __shared__ float tile[64];
  tile[threadIdx.x % Width] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[Width - 1 - threadIdx.x];
}
void run(float *x) { reverse<<<1, Width>>>(x); }
