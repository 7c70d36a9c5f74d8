#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void narrow(float *x) { x[threadIdx.x] += __shfl_down_sync(0xffffffff, x[threadIdx.x], 1, 4); } // expect: unportable-code warning
__global__ void wide(float *x) { x[threadIdx.x] += __shfl_down_sync(~0ull, x[threadIdx.x], 1, 4); }
__global__ void older(int *x) {
  const unsigned all = 0xffffffff;
#if __CUDA_ARCH__ >= 700
  x[threadIdx.x] = x[0];
#else
  x[threadIdx.x] = __shfl_sync(all, x[threadIdx.x], 0, 4); // expect: unportable-code warning
  x[threadIdx.x] = __shfl_sync(0xffffffffffffffff, x[threadIdx.x], 0, 4);
#endif
}
__global__ void summed(float *x) {
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  x[threadIdx.x] = cg::reduce(tile, x[threadIdx.x], cg::plus<float>()); // expect: unportable-code warning
}
void run(float *x) { narrow<<<1, 64>>>(x); wide<<<1, 64>>>(x); }
