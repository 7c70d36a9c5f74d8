// A launch under a constant test that is false gives no findings.
#include <hip/hip_runtime.h>

__global__ void dump(float *x) {
  if (threadIdx.x % 2 == 0)
    __syncthreads();
  x[threadIdx.x] = 0;
}

__global__ void clear(float *x) {
  if (threadIdx.x % 2 == 0)
    __syncthreads(); // expect: barrier-divergence warning
  x[threadIdx.x] = 0;
}

void run(float *x) {
  if (false)
    dump<<<1, 256>>>(x);
  if (true)
    clear<<<1, 256>>>(x);
}
