// A test is there to part the threads if those that fail it have work after it.
#include <cuda_runtime.h>
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)
int blockFor(int n);

__global__ void lookUp(float *x, const float *table, const int *keys, int n) {
  __shared__ float near[64];
  if (threadIdx.x < 64) {
    near[threadIdx.x] = table[threadIdx.x];
    __syncthreads(); // expect: barrier-divergence warning
  }
  if (GLOBAL < n)
    x[GLOBAL] = near[keys[GLOBAL] & 63];
}

__global__ void weigh(float *x, const float *weights, int n, int taps) {
  extern __shared__ float near[];
  if (threadIdx.x < taps) {
    near[threadIdx.x] = weights[threadIdx.x];
    __syncthreads(); // expect: barrier-divergence warning
  }
  if (GLOBAL < n)
    x[GLOBAL] *= near[0];
}
void runWeigh(float *x, const float *weights, int n, int taps) {
  if (taps <= 256)
    weigh<<<(n + 255) / 256, 256, taps * sizeof(float)>>>(x, weights, n, taps);
}

// All the work is under the test, so the caller may keep `count` at the block's length.
__global__ void reverse(float *x, int count) {
  __shared__ float tile[256];
  if (threadIdx.x < count) {
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = tile[255 - threadIdx.x];
  }
}
void runReverse(float *x, int count) { reverse<<<1, 256>>>(x, count); }

__global__ void halve(float *x) {
  __shared__ float tile[512];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 128) {
    x[threadIdx.x] = tile[threadIdx.x + 128];
    __syncthreads(); // expect: barrier-divergence warning
  }
}
void runHalve(float *x, int n) { halve<<<1, n <= 256 ? 256 : 512>>>(x); }

__global__ void sum(float *x) {
  extern __shared__ float part[];
  part[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2)
    if (threadIdx.x < step) {
      part[threadIdx.x] += part[threadIdx.x + step];
      __syncthreads(); // expect: barrier-divergence warning
    }
}
void runSum(float *x, int n) {
  const int block = blockFor(n);
  sum<<<1, block, block * sizeof(float)>>>(x);
}
