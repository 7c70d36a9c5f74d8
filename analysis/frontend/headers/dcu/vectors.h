// `dim3`, and the vector types from `char1` to `double4`.
#pragma once

namespace __dcu {
template <class V> struct VectorTraits {};
template <class V> using Vector = typename VectorTraits<V>::Type;
template <class V> using Element = typename VectorTraits<V>::Element;
template <class T, unsigned Size> struct VectorOf;

template <class V> __DCU_HD Element<V> *begin(V &v) { return &v.x; }
template <class V> __DCU_HD V splat(Element<V> value) {
  V result;
  for (unsigned i = 0; i < VectorTraits<V>::Size; ++i)
    __dcu::begin(result)[i] = value;
  return result;
}
} // namespace __dcu

#define __DCU_VECTOR(V, T, size, alignment, ...)                                                   \
  struct __align__(alignment) V {                                                                  \
    T __VA_ARGS__;                                                                                 \
  };                                                                                               \
  template <> struct __dcu::VectorTraits<V> {                                                      \
    typedef V Type;                                                                                \
    typedef T Element;                                                                             \
    enum { Size = size };                                                                          \
  };                                                                                               \
  template <> struct __dcu::VectorOf<T, size> {                                                    \
    typedef V Type;                                                                                \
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

template <class T, unsigned Size> using HIP_vector_type = typename __dcu::VectorOf<T, Size>::Type;

// HIP's vectors have operators and CUDA's have none. As templates, these give way to a program's
// own.
#define __DCU_VECTOR_OPERATOR(op)                                                                  \
  template <class V> __DCU_HD __dcu::Vector<V> &operator op## = (V & a, V b) {                     \
    for (unsigned i = 0; i < __dcu::VectorTraits<V>::Size; ++i)                                    \
      __dcu::begin(a)[i] op## = __dcu::begin(b)[i];                                                \
    return a;                                                                                      \
  }                                                                                                \
  template <class V> __DCU_HD V &operator op## = (V & a, __dcu::Element<V> b) {                    \
    return a op## = __dcu::splat<V>(b);                                                            \
  }                                                                                                \
  template <class V> __DCU_HD __dcu::Vector<V> operator op(V a, V b) {                             \
    return operator op## = <V>(a, b);                                                              \
  }                                                                                                \
  template <class V> __DCU_HD V operator op(V a, __dcu::Element<V> b) {                            \
    return a op __dcu::splat<V>(b);                                                                \
  }                                                                                                \
  template <class V> __DCU_HD V operator op(__dcu::Element<V> a, V b) {                            \
    return __dcu::splat<V>(a) op b;                                                                \
  }                                                                                                \
  static_assert(true, "")
__DCU_VECTOR_OPERATOR(+);
__DCU_VECTOR_OPERATOR(-);
__DCU_VECTOR_OPERATOR(*);
__DCU_VECTOR_OPERATOR(/);
__DCU_VECTOR_OPERATOR(%);
__DCU_VECTOR_OPERATOR(&);
__DCU_VECTOR_OPERATOR(|);
__DCU_VECTOR_OPERATOR(^);

template <class V> __DCU_HD __dcu::Vector<V> operator-(V v) { return __dcu::splat<V>(0) - v; }
template <class V, class = __dcu::Vector<V>> __DCU_HD bool operator==(V a, V b) {
  for (unsigned i = 0; i < __dcu::VectorTraits<V>::Size; ++i)
    if (__dcu::begin(a)[i] != __dcu::begin(b)[i])
      return false;
  return true;
}
template <class V, class = __dcu::Vector<V>> __DCU_HD bool operator!=(V a, V b) {
  return !(a == b);
}

struct dim3 {
  unsigned x, y, z;
  __DCU_HD constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __DCU_HD constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __DCU_HD constexpr operator uint3() const { return {x, y, z}; }
};
// For a braced shape in a launch, which has room for a name of one character.
using $ = dim3;
