// What HIP has and CUDA lacks, and the other way round, so that either compiler takes a kernel.
#pragma once

#ifdef __NVCC__

#define amdgpu_flat_work_group_size(least, ...) launch_bounds(__VA_ARGS__)
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __ballot(...) ((unsigned long long)__ballot_sync(__activemask(), __VA_ARGS__))
#define __any(...) __any_sync(__activemask(), __VA_ARGS__)
#define __all(...) __all_sync(__activemask(), __VA_ARGS__)
#define __lane_id() (dcu_probe::threadInBlock() % 32)
#define hipcub cub

namespace dcu_vector {
template <class Vector> struct Traits {};
#define DCU_VECTOR(Type)                                                                           \
  template <> struct Traits<Type> {                                                                \
    typedef decltype(Type::x) Element;                                                             \
  };
#define DCU_VECTORS(name)                                                                          \
  DCU_VECTOR(name##1) DCU_VECTOR(name##2) DCU_VECTOR(name##3) DCU_VECTOR(name##4)
// clang-format off
DCU_VECTORS(char) DCU_VECTORS(uchar) DCU_VECTORS(short) DCU_VECTORS(ushort)
DCU_VECTORS(int) DCU_VECTORS(uint) DCU_VECTORS(long) DCU_VECTORS(ulong)
DCU_VECTORS(longlong) DCU_VECTORS(ulonglong) DCU_VECTORS(float) DCU_VECTORS(double)
    // clang-format on

    template <class Vector>
    using Element = typename Traits<Vector>::Element;

template <class Vector> __host__ __device__ Vector spread(Element<Vector> value) {
  Vector vector;
  for (unsigned at = 0; at < sizeof vector / sizeof value; ++at)
    (&vector.x)[at] = value;
  return vector;
}
} // namespace dcu_vector

// As templates, these give way to a program's own.
#define DCU_VECTOR_OPERATOR(op)                                                                    \
  template <class Vector, class = dcu_vector::Element<Vector>>                                     \
  __host__ __device__ Vector &operator op## = (Vector & left, Vector right) {                      \
    for (unsigned at = 0; at < sizeof left / sizeof left.x; ++at)                                  \
      (&left.x)[at] op## = (&right.x)[at];                                                         \
    return left;                                                                                   \
  }                                                                                                \
  template <class Vector>                                                                          \
  __host__ __device__ Vector &operator op## = (Vector & left, dcu_vector::Element<Vector> right) { \
    return left op## = dcu_vector::spread<Vector>(right);                                          \
  }                                                                                                \
  template <class Vector, class = dcu_vector::Element<Vector>>                                     \
  __host__ __device__ Vector operator op(Vector left, Vector right) {                              \
    return left op## = right;                                                                      \
  }                                                                                                \
  template <class Vector>                                                                          \
  __host__ __device__ Vector operator op(Vector left, dcu_vector::Element<Vector> right) {         \
    return left op## = right;                                                                      \
  }                                                                                                \
  template <class Vector>                                                                          \
  __host__ __device__ Vector operator op(dcu_vector::Element<Vector> left, Vector right) {         \
    return dcu_vector::spread<Vector>(left) op right;                                              \
  }
DCU_VECTOR_OPERATOR(+)
DCU_VECTOR_OPERATOR(-)
DCU_VECTOR_OPERATOR(*)
DCU_VECTOR_OPERATOR(/)

#else

#define __shfl_sync(mask, ...) __shfl(__VA_ARGS__)
#define __shfl_up_sync(mask, ...) __shfl_up(__VA_ARGS__)
#define __shfl_down_sync(mask, ...) __shfl_down(__VA_ARGS__)
#define __shfl_xor_sync(mask, ...) __shfl_xor(__VA_ARGS__)
#define __ballot_sync(mask, ...) __ballot(__VA_ARGS__)
#define __any_sync(mask, ...) __any(__VA_ARGS__)
#define __all_sync(mask, ...) __all(__VA_ARGS__)
#define __activemask() __ballot(1)
#define __syncwarp(...) __builtin_amdgcn_wave_barrier()
#define __trap() __builtin_trap()

#endif

#if DCU_DIVERGENCE
// A branch is timed by handing a block's thread indices out in another order, on a grid that is
// stacked along z until it fills the device.
#undef threadIdx
#undef blockIdx
#undef gridDim
#define threadIdx (dcu_probe::orderedThread())
#define blockIdx (dcu_probe::unstackedBlock())
#define gridDim (dcu_probe::unstackedGrid())
#endif
