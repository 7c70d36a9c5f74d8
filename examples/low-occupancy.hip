// A block takes 48 KiB of a compute unit's 64, so the unit runs one block of 4 wavefronts.
#include <hip/hip_runtime.h>

constexpr int Tile = 12288;

__global__ void reverse(float *x) {
  __shared__ float tile[Tile];
  x += blockIdx.x * Tile;
  for (int i = threadIdx.x; i < Tile; i += blockDim.x)
    tile[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < Tile; i += blockDim.x)
    x[i] = tile[Tile - 1 - i];
}

int main() {
  const int tiles = 1000;
  float *x;
  hipMalloc(&x, tiles * Tile * sizeof(float));
  hipMemset(x, 0, tiles * Tile * sizeof(float));
  reverse<<<tiles, 256>>>(x); // expect: low-occupancy warning
  return hipDeviceSynchronize() != hipSuccess;
}
