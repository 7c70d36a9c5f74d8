// A kernel whose launches cannot be reached gives no findings.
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

__global__ void older(float *x) {
  if (threadIdx.x % 2 == 0)
    __syncthreads();
  x[threadIdx.x] = 0;
}

__global__ void abandoned(float *x) {
  if (threadIdx.x % 2 == 0)
    __syncthreads();
  x[threadIdx.x] = 0;
}

void runNewer(float *x) {
  int method = 0;
  if (method == 0)
    hipMemset(x, 0, 256 * sizeof(float));
  else if (method == 1)
    older<<<1, 256>>>(x);
  return;
  abandoned<<<1, 256>>>(x);
}
