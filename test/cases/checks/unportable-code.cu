// CUDA that cannot build or work on a DCU, and CUDA that is kept from it or needs no change.
#include <cuda_runtime.h>
#include <cuda_fp16.h>

#include <mma.h> // expect: unportable-code warning
__global__ void multipliesFragments(float *c) {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sum; // expect: unportable-code warning
  nvcuda::wmma::fill_fragment(sum, 0.0f);
  nvcuda::wmma::store_matrix_sync(c, sum, 16, nvcuda::wmma::mem_row_major);
}

#include <cuda_pipeline.h> // expect: unportable-code warning

__device__ unsigned laneNumber() {
  unsigned lane;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane)); // expect: unportable-code warning
  return lane;
}
__global__ void callsPtx(unsigned *x) { *x = laneNumber(); }

__global__ void multipliesInPtx(float *d, unsigned a, unsigned b) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 " // expect: unportable-code warning
               "{%0, %1, %2, %3}, {%4, %4}, {%5}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(a), "r"(b));
}

#define COMMIT_COPIES() asm volatile("cp.async.commit_group;\n" ::) // expect: unportable-code warning
__global__ void copiesAsynchronously() { COMMIT_COPIES(); }

__global__ void usesIntrinsics(int *x) {
  x[0] = __dp4a(x[1], x[2], 0); // expect: unportable-code warning
  x[1] = __vadd4(x[1], x[2]);   // expect: unportable-code warning
  __nanosleep(100);             // expect: unportable-code warning
}

__global__ void masksWith32Bits(float *x) {
  *x = __shfl_xor_sync(0xffffffff, *x, 1, 32); // expect: unportable-code warning
}

__global__ void isEmptyWithoutTheMacro(float *x) {
#if __CUDA_ARCH__ >= 530 // expect: unportable-code warning
  x[0] = 2 * x[1];
#endif
}

__host__ __device__ float root(float x) {
#ifdef __CUDA_ARCH__ // expect: unportable-code note
  return __fsqrt_rn(x);
#else
  return sqrtf(x);
#endif
}
__global__ void takesTheHostsArm(float *x) { *x = root(*x); }

__device__ void addHalf(__half *x, __half y) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700 // expect: unportable-code warning
  atomicAdd(x, y);
#endif
}
__global__ void losesItsAddition(__half *x, __half y) { addHalf(x, y); }

__global__ void tick(int *x) { *x = 1; }
bool asksAfterTheWait(int *x) {
  tick<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  return cudaGetLastError() == cudaSuccess; // expect: unportable-code warning
}

__global__ void tock(int *x) { *x = 0; }
bool asksBeforeTheWait(int *x) {
  tock<<<1, 1>>>(x);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}

__global__ void guardsItsPtx(unsigned *x) {
#ifdef __HIP_PLATFORM_NVIDIA__
  asm("mov.u32 %0, %%laneid;" : "=r"(*x));
#else
  *x = threadIdx.x % warpSize;
#endif
}

__global__ void guardsAgainstHip(int *x) {
#if !defined(__HIPCC__) && !defined(USE_ROCM)
  x[0] = __dp4a(x[1], x[2], 0);
#else
  x[0] = x[1] * x[2];
#endif
}

__global__ void fallsBack(int *x) {
#if __CUDA_ARCH__ >= 610
  x[0] = __dp4a(x[1], x[2], 0);
#else
  x[0] = x[1] * x[2];
#endif
}

__global__ void masksWith64Bits(float *x) { *x = __shfl_xor_sync(~0ull, *x, 1); }

__global__ void usesWhatHipHas(const float *x, float *y) {
  asm volatile("" ::: "memory");
  *y = __fmaf_rn(__ldg(x), __expf(x[1]), __popc(threadIdx.x));
}
