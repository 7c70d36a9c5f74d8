// What looks repeated, unchecked or unwritten, and is not.
#include <cuda_runtime.h>
#include <cstdlib>
#include <mma.h>  // expect: unportable-code warning

struct Layer { float *weights; };
__global__ void clear(float *x) { x[threadIdx.x] = 0; }

__global__ void storesTile(float *c) {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;  // expect: unportable-code warning
  nvcuda::wmma::fill_fragment(tile, 0.0f);
  nvcuda::wmma::store_matrix_sync(c, tile, 16, nvcuda::wmma::mem_row_major);
}

// These two are for blocks of 16 by 4.
__global__ void fillsColumns(float *x) {
  __shared__ float tile[16][16];
  for (int j = 0; j < 16; j += 4)
    tile[threadIdx.x][j + threadIdx.y] = x[j + threadIdx.x];
  __syncthreads();
  x[256 + threadIdx.y * 16 + threadIdx.x] = tile[0][0];
}
__global__ void ranksItsThreads(float *x) {
  __shared__ float row[64];
  const int rank = threadIdx.y * 16 + threadIdx.x;
  if (rank < 32)
    x[rank] = row[rank];
  if (rank == 20)
    row[20] = 0;
}

int main() {
  cudaEvent_t start, stop;
  for (cudaEvent_t *event : {&start, &stop})
    cudaEventCreate(event);  // silent: resource-leak
  Layer layers[3];
  for (int i = 0; i < 3; ++i)
    cudaMalloc(&layers[i].weights, 1024);  // silent: resource-leak
  clear<<<1, 64>>>(layers[0].weights);
  if (cudaGetLastError() != cudaSuccess)
    exit(1);
  clear<<<1, 64>>>(layers[0].weights);
  cudaDeviceSynchronize();
  if (cudaGetLastError() != cudaSuccess)  // silent: unportable-code
    exit(1);
  float result[256];
  storesTile<<<1, 64>>>(layers[1].weights);
  cudaMemcpy(result, layers[1].weights, 1024, cudaMemcpyDeviceToHost);  // silent: uninitialized-read
  return result[0] != 0;
}
