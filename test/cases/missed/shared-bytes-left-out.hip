#include <hip/hip_runtime.h>

__global__ void firstOfWave(const float *x, float *out) {
  extern __shared__ float firsts[];
  if (threadIdx.x % 64 == 0)
    firsts[threadIdx.x / 64] = x[blockIdx.x * 256 + threadIdx.x]; // expect: out-of-bounds error
  __syncthreads();
  if (threadIdx.x == 0)
    out[blockIdx.x] = firsts[0];
}

void launch(const float *x, float *out, int n) { firstOfWave<<<n, 256>>>(x, out); }
