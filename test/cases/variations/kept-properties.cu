// The device's properties are the same in whichever object the program keeps them.
#include <cuda_runtime.h>

extern cudaDeviceProp properties;
extern int wishedThreads;

__global__ void reverseInWave(float *x) { // bounds: conditional
  __shared__ float tile[64];
  tile[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

void reverse(float *x) {
  const int threads = wishedThreads != properties.warpSize ? properties.warpSize : wishedThreads;
  reverseInWave<<<1, threads>>>(x);
}

// A field that the program writes is its own.
__global__ void clearTile(float *x, int count) { // bounds: faulty
  __shared__ float tile[64];
  tile[count] = 0; // expect: out-of-bounds error
  x[0] = tile[0];
}

void clear(float *x) {
  cudaDeviceProp own;
  cudaGetDeviceProperties(&own, 0);
  own.multiProcessorCount = 100;
  clearTile<<<1, 64>>>(x, own.multiProcessorCount);
}
