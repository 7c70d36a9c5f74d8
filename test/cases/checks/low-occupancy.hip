// Launches that leave a compute unit mostly empty, and launches that fill it.
#include <hip/hip_runtime.h>

template <int Floats> __global__ void withTile(float *x) {
  __shared__ float tile[Floats];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x ^ 1];
}

__global__ void withDynamicTile(float *x) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x ^ 1];
}

void oneBlockAUnit(float *x, int blocks) {
  withTile<10000><<<blocks, 256>>>(x); // expect: low-occupancy warning
}

void eightWaves(float *x) {
  withDynamicTile<<<4096, 256, 32768>>>(x); // expect: low-occupancy warning
}

void aModestTileForOneWave(float *x) {
  withTile<2048><<<4096, 64>>>(x); // expect: low-occupancy warning
}

void sixteenWaves(float *x) {
  withTile<4096><<<4096, 256>>>(x); // expect: low-occupancy note
}

void tooFewBlocksToMatter(float *x) {
  withTile<12000><<<4, 256>>>(x); // expect: low-occupancy note
}

void aSmallTile(float *x) { withTile<256><<<4096, 256>>>(x); }

void aLargeTileForALargeBlock(float *x) { withTile<8192><<<4096, 1024>>>(x); }

void aTileOfTheCallersChoice(float *x, int bytes) { withDynamicTile<<<4096, 256, bytes>>>(x); }

__global__ void withManyRegisters(float *x) {
  float values[200];
  for (int i = 0; i < 200; ++i)
    values[i] = x[i];
  x[200 + blockIdx.x * blockDim.x + threadIdx.x] = values[threadIdx.x % 200];
}
void onlyRegisters(float *x) { withManyRegisters<<<4096, 256>>>(x); }

void aBlockForEachUnit(float *x) {
  hipDeviceProp_t device;
  hipGetDeviceProperties(&device, 0);
  withDynamicTile<<<device.multiProcessorCount, 256, 49152>>>(x);
}
