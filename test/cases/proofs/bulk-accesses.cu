// Library calls that use a range of memory.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h> // expect: unportable-code warning
#include <cuda_runtime.h>
#include <mma.h> // expect: unportable-code warning

namespace cg = cooperative_groups;
using namespace nvcuda;

__global__ void copyFits(const float *x) { // bounds: proved
  __shared__ float tile[64];
  cg::memcpy_async(cg::this_thread_block(), tile, x + 192, 64 * sizeof(float)); // expect: unportable-code warning
}
__global__ void copyTooLong(const float *x) { // bounds: undecided
  __shared__ float tile[64];
  cg::memcpy_async(cg::this_thread_block(), tile, x, 65 * sizeof(float)); // expect: unportable-code warning
}

__device__ void storeTile(float *x, unsigned stride) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums; // expect: unportable-code warning
  wmma::fill_fragment(sums, 0.0f);
  wmma::store_matrix_sync(x, sums, stride, wmma::mem_row_major);
}
__global__ void matrixFits(float *x) { storeTile(x, 16); }    // bounds: proved
__global__ void matrixTooWide(float *x) { storeTile(x, 32); } // bounds: undecided

__global__ void fillsARow(float *x, int columns) { // bounds: proved
  memset(x + threadIdx.x * columns, 0, columns * sizeof(float));
}
__global__ void fillsTooMuch(float *x, int columns) { // bounds: faulty
  memset(x + threadIdx.x * columns, 0, (columns + 1) * sizeof(float)); // expect: missing-bounds-check error
}

void run(int columns) {
  float *x, *rows;
  cudaMalloc(&x, 256 * sizeof(float));
  cudaMalloc(&rows, 64 * columns * sizeof(float));
  copyFits<<<1, 64>>>(x);
  copyTooLong<<<1, 64>>>(x);
  matrixFits<<<1, 64>>>(x);
  matrixTooWide<<<1, 64>>>(x);
  fillsARow<<<1, 64>>>(rows, columns);
  fillsTooMuch<<<1, 64>>>(rows, columns);
  cudaFree(x);
  cudaFree(rows);
}
