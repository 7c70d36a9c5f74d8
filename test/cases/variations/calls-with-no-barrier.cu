// A call that cannot be followed hides a race only if it may hold a barrier.
#include <cub/cub.cuh>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;

template <class Real> __global__ void mathsInTemplate(Real *x) {
  __shared__ Real row[256];
  row[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  Real first = row[0];
  row[threadIdx.x] = exp(x[threadIdx.x] - first); // expect: shared-race warning
  __syncthreads();
  x[threadIdx.x] = row[255 - threadIdx.x];
}
__global__ void oneInstruction(float *x) {
  __shared__ float row[256];
  row[threadIdx.x] = x[threadIdx.x]; // expect: shared-race warning
  float power;
  asm("ex2.approx.f32 %0, %1;" : "=f"(power) : "f"(x[threadIdx.x]));
  x[threadIdx.x] = row[255 - threadIdx.x] + power;
}
__global__ void barrierInAssembly(float *x) {
  __shared__ float row[256];
  row[threadIdx.x] = x[threadIdx.x];
  asm volatile("bar.sync 0;");
  x[threadIdx.x] = row[255 - threadIdx.x];
}
template <bool Waits> __device__ void multiply(const half *a, float *c, int tiles) {
  __shared__ half tile[256];
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < tiles; ++k) {
    tile[threadIdx.x] = a[k * 256 + threadIdx.x];
    __syncthreads();
    wmma::load_matrix_sync(left, tile, 16);
    wmma::load_matrix_sync(right, tile, 16);
    wmma::mma_sync(sum, left, right, sum);
    if (Waits) __syncthreads();
  }
  wmma::store_matrix_sync(c + threadIdx.x / 32 * 256, sum, 16, wmma::mem_row_major);
}
__global__ void tileRefilled(const half *a, float *c, int tiles) { multiply<false>(a, c, tiles); } // expect: shared-race warning
__global__ void tileKept(const half *a, float *c, int tiles) { multiply<true>(a, c, tiles); }
void run(float *x, half *a, int tiles) {
  oneInstruction<<<1, 256>>>(x);
  barrierInAssembly<<<1, 256>>>(x);
  tileRefilled<<<1, 256>>>(a, x, tiles);
  tileKept<<<1, 256>>>(a, x, tiles);
}
__global__ void nvidiaLayout(half *out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fill_fragment(left, 0.0f);
  out[0] = left.x[7];
}
