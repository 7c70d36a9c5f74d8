// `dim3`, and the vector types from `char1` to `double4`.
#pragma once

namespace __dcu {
template <class V> struct VectorTraits {};
template <class T, unsigned Size> struct VectorOf;
} // namespace __dcu

#define __DCU_VECTOR(V, T, size, alignment, ...)                                                   \
  struct __align__(alignment) V {                                                                  \
    T __VA_ARGS__;                                                                                 \
  };                                                                                               \
  template <> struct __dcu::VectorTraits<V> {                                                      \
    typedef V Vector;                                                                              \
    typedef T Element;                                                                             \
  }
#define __DCU_VECTORS(name, T)                                                                     \
  __DCU_VECTOR(name##1, T, 1, sizeof(T), x);                                                       \
  __DCU_VECTOR(name##2, T, 2, 2 * sizeof(T), x, y);                                                \
  __DCU_VECTOR(name##3, T, 3, sizeof(T), x, y, z);                                                 \
  __DCU_VECTOR(name##4, T, 4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, x, y, z, w);                     \
  __DCU_HD constexpr name##1 make_##name##1(T x) { return {x}; }                                   \
  __DCU_HD constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                           \
  __DCU_HD constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                   \
  __DCU_HD constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }           \
  static_assert(true, "")

__DCU_VECTORS(char, signed char);
__DCU_VECTORS(uchar, unsigned char);
__DCU_VECTORS(short, short);
__DCU_VECTORS(ushort, unsigned short);
__DCU_VECTORS(int, int);
__DCU_VECTORS(uint, unsigned);
__DCU_VECTORS(long, long);
__DCU_VECTORS(ulong, unsigned long);
__DCU_VECTORS(longlong, long long);
__DCU_VECTORS(ulonglong, unsigned long long);
__DCU_VECTORS(float, float);
__DCU_VECTORS(double, double);

// HIP's vectors have operators and CUDA's have none. As templates, these give way to a program's
// own.
#define __DCU_VECTOR_OPERATOR(op)                                                                  \
  template <class V, class = typename __dcu::VectorTraits<V>::Vector>                              \
  __DCU_HD V operator op(const V &, const V &);                                                    \
  template <class V> __DCU_HD V operator op(const V &, typename __dcu::VectorTraits<V>::Element);  \
  template <class V> __DCU_HD V operator op(typename __dcu::VectorTraits<V>::Element, const V &);  \
  template <class V, class = typename __dcu::VectorTraits<V>::Vector>                              \
  __DCU_HD V &operator op## = (V &, const V &);                                                    \
  template <class V> __DCU_HD V &operator op## = (V &, typename __dcu::VectorTraits<V>::Element)
__DCU_VECTOR_OPERATOR(+);
__DCU_VECTOR_OPERATOR(-);
__DCU_VECTOR_OPERATOR(*);
__DCU_VECTOR_OPERATOR(/);

struct dim3 {
  unsigned x, y, z;
  __DCU_HD constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __DCU_HD constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __DCU_HD constexpr operator uint3() const { return {x, y, z}; }
};
