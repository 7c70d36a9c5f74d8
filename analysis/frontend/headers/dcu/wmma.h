// Matrix fragments: mma.h and rocWMMA.
#pragma once

#include <dcu/bfloat16.h>

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
typedef float tf32;
}

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static constexpr int num_elements = (std::is_same<Use, matrix_a>::value   ? M * K
                                       : std::is_same<Use, matrix_b>::value ? K * N
                                                                            : M * N) /
                                      warpSize;
  typedef T element_type;
  // NVIDIA keeps more than a lane's share, and code that indexes past it is written for NVIDIA.
  T x[num_elements * warpSize / 16];
  __device__ T &operator[](unsigned index) { return x[index]; }
  __device__ static constexpr int size() { return num_elements; }
};

template <class Fragment, class T> __device__ void fill_fragment(Fragment &, T value);
template <class Fragment, class T>
__device__ void load_matrix_sync(Fragment &, const T *from, unsigned stride,
                                 layout_t = mem_row_major);
template <class Fragment, class T>
__device__ void store_matrix_sync(T *to, const Fragment &, unsigned stride,
                                  layout_t = mem_row_major);
template <class D, class A, class B, class C>
__device__ void mma_sync(D &, const A &, const B &, const C &, bool saturate = false);
__device__ float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda

namespace rocwmma {
using namespace nvcuda::wmma;
typedef _Float16 float16_t;
typedef __half hfloat16_t;
typedef hip_bfloat16 bfloat16_t;
typedef float float32_t;
typedef double float64_t;
__device__ inline void synchronize_workgroup() { __syncthreads(); }
template <class A, class B> __DCU_HD constexpr A ceilDiv(A a, B b) { return (a + b - 1) / b; }
} // namespace rocwmma
