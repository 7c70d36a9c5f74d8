// hip_complex.h and cuComplex.h.
#pragma once

#define __DCU_COMPLEX(prefix, Name, T, f)                                                          \
  typedef T##2 prefix##Name;                                                                       \
  __DCU_HD inline T##2 make_##prefix##Name(T re, T im) { return {re, im}; }                        \
  __DCU_HD inline T prefix##Creal##f(T##2 z) { return z.x; }                                       \
  __DCU_HD inline T prefix##Cimag##f(T##2 z) { return z.y; }                                       \
  __DCU_HD inline T prefix##Cabs##f(T##2 z) { return hypot##f(z.x, z.y); }                         \
  __DCU_HD inline T##2 prefix##Conj##f(T##2 z) { return {z.x, -z.y}; }                             \
  __DCU_HD inline T##2 prefix##Cadd##f(T##2 a, T##2 b) { return {a.x + b.x, a.y + b.y}; }          \
  __DCU_HD inline T##2 prefix##Csub##f(T##2 a, T##2 b) { return {a.x - b.x, a.y - b.y}; }          \
  __DCU_HD inline T##2 prefix##Cmul##f(T##2 a, T##2 b) {                                           \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                         \
  }                                                                                                \
  __DCU_HD inline T##2 prefix##Cdiv##f(T##2 a, T##2 b) {                                           \
    const T norm = b.x * b.x + b.y * b.y;                                                          \
    return prefix##Cmul##f(a, {b.x / norm, -b.y / norm});                                          \
  }                                                                                                \
  __DCU_HD inline T##2 prefix##Cfma##f(T##2 a, T##2 b, T##2 c) {                                   \
    return prefix##Cadd##f(prefix##Cmul##f(a, b), c);                                              \
  }                                                                                                \
  static_assert(true, "")
#define __DCU_COMPLEX_API(prefix)                                                                  \
  __DCU_COMPLEX(prefix, FloatComplex, float, f);                                                   \
  __DCU_COMPLEX(prefix, DoubleComplex, double, );                                                  \
  __DCU_HD inline float2 make_##prefix##Complex(float re, float im) { return {re, im}; }           \
  __DCU_HD inline float2 prefix##ComplexDoubleToFloat(double2 z) {                                 \
    return {float(z.x), float(z.y)};                                                               \
  }                                                                                                \
  __DCU_HD inline double2 prefix##ComplexFloatToDouble(float2 z) { return {z.x, z.y}; }            \
  typedef float2 prefix##Complex

__DCU_COMPLEX_API(hip);
__DCU_COMPLEX_API(cu);
