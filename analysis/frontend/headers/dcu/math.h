// The device's C library: maths, memory and printing.
#pragma once

#define __DCU_MATH1(name)                                                                          \
  __device__ double name(double);                                                                  \
  __device__ float name##f(float)
#define __DCU_MATH2(name)                                                                          \
  __device__ double name(double, double);                                                          \
  __device__ float name##f(float, float)
#define __DCU_MATH3(name)                                                                          \
  __device__ double name(double, double, double);                                                  \
  __device__ float name##f(float, float, float)
#define __DCU_MATH4(name)                                                                          \
  __device__ double name(double, double, double, double);                                          \
  __device__ float name##f(float, float, float, float)
#define __DCU_MATH_TO(result, name)                                                                \
  __device__ result name(double);                                                                  \
  __device__ result name##f(float)
#define __DCU_MATH_WITH(name, second)                                                              \
  __device__ double name(double, second);                                                          \
  __device__ float name##f(float, second)

__DCU_MATH1(acos);
__DCU_MATH1(acosh);
__DCU_MATH1(asin);
__DCU_MATH1(asinh);
__DCU_MATH1(atan);
__DCU_MATH1(atanh);
__DCU_MATH1(cbrt);
__DCU_MATH1(ceil);
__DCU_MATH1(cos);
__DCU_MATH1(cosh);
__DCU_MATH1(cospi);
__DCU_MATH1(cyl_bessel_i0);
__DCU_MATH1(cyl_bessel_i1);
__DCU_MATH1(erf);
__DCU_MATH1(erfc);
__DCU_MATH1(erfcinv);
__DCU_MATH1(erfcx);
__DCU_MATH1(erfinv);
__DCU_MATH1(exp);
__DCU_MATH1(exp10);
__DCU_MATH1(exp2);
__DCU_MATH1(expm1);
__DCU_MATH1(fabs);
__DCU_MATH1(floor);
__DCU_MATH1(j0);
__DCU_MATH1(j1);
__DCU_MATH1(lgamma);
__DCU_MATH1(log);
__DCU_MATH1(log10);
__DCU_MATH1(log1p);
__DCU_MATH1(log2);
__DCU_MATH1(logb);
__DCU_MATH1(nearbyint);
__DCU_MATH1(normcdf);
__DCU_MATH1(normcdfinv);
__DCU_MATH1(rcbrt);
__DCU_MATH1(rint);
__DCU_MATH1(round);
__DCU_MATH1(rsqrt);
__DCU_MATH1(sin);
__DCU_MATH1(sinh);
__DCU_MATH1(sinpi);
__DCU_MATH1(sqrt);
__DCU_MATH1(tan);
__DCU_MATH1(tanh);
__DCU_MATH1(tgamma);
__DCU_MATH1(trunc);
__DCU_MATH1(y0);
__DCU_MATH1(y1);
__DCU_MATH2(atan2);
__DCU_MATH2(copysign);
__DCU_MATH2(fdim);
__DCU_MATH2(fmax);
__DCU_MATH2(fmin);
__DCU_MATH2(fmod);
__DCU_MATH2(hypot);
__DCU_MATH2(nextafter);
__DCU_MATH2(pow);
__DCU_MATH2(remainder);
__DCU_MATH2(rhypot);
__DCU_MATH3(fma);
__DCU_MATH3(norm3d);
__DCU_MATH3(rnorm3d);
__DCU_MATH4(norm4d);
__DCU_MATH4(rnorm4d);
__DCU_MATH_TO(int, ilogb);
__DCU_MATH_TO(long, lrint);
__DCU_MATH_TO(long, lround);
__DCU_MATH_TO(long long, llrint);
__DCU_MATH_TO(long long, llround);
__DCU_MATH_WITH(ldexp, int);
__DCU_MATH_WITH(scalbn, int);
__DCU_MATH_WITH(scalbln, long);
__DCU_MATH_WITH(frexp, int *);
__DCU_MATH_WITH(powi, int);

#define __DCU_MATH_OF(T, f)                                                                        \
  __device__ T modf##f(T, T *);                                                                    \
  __device__ T remquo##f(T, T, int *);                                                             \
  __device__ T nan##f(const char *);                                                               \
  __device__ T jn##f(int, T);                                                                      \
  __device__ T yn##f(int, T);                                                                      \
  __device__ T norm##f(int, const T *);                                                            \
  __device__ T rnorm##f(int, const T *);                                                           \
  __device__ void sincos##f(T, T *, T *);                                                          \
  __device__ void sincospi##f(T, T *, T *);                                                        \
  __device__ int __isnan##f(T);                                                                    \
  __device__ int __isinf##f(T);                                                                    \
  __device__ int __finite##f(T);                                                                   \
  __device__ int __signbit##f(T)
__DCU_MATH_OF(double, );
__DCU_MATH_OF(float, f);

// The C++ library's other overloads are constexpr, and so already run on the device.
__device__ float frexp(float, int *);
__device__ float modf(float, float *);
__device__ float remquo(float, float, int *);
__device__ void sincos(float, float *, float *);
__device__ int abs(int);
__device__ long abs(long);
__device__ long long abs(long long);
__device__ long labs(long);
__device__ long long llabs(long long);

__device__ float fdividef(float, float);
__device__ float __fdividef(float, float);
__device__ float __saturatef(float);
__device__ float __cosf(float);
__device__ float __sinf(float);
__device__ float __tanf(float);
__device__ float __tanhf(float);
__device__ float __expf(float);
__device__ float __exp10f(float);
__device__ float __logf(float);
__device__ float __log2f(float);
__device__ float __log10f(float);
__device__ float __powf(float, float);
__device__ void __sincosf(float, float *, float *);
__device__ float __frsqrt_rn(float);

#define __DCU_ROUNDED(result, name, ...)                                                           \
  __device__ result name##_rn(__VA_ARGS__);                                                        \
  __device__ result name##_rz(__VA_ARGS__);                                                        \
  __device__ result name##_ru(__VA_ARGS__);                                                        \
  __device__ result name##_rd(__VA_ARGS__)
#define __DCU_ROUNDED_ARITHMETIC(T, prefix)                                                        \
  __DCU_ROUNDED(T, prefix##add, T, T);                                                             \
  __DCU_ROUNDED(T, prefix##sub, T, T);                                                             \
  __DCU_ROUNDED(T, prefix##mul, T, T);                                                             \
  __DCU_ROUNDED(T, prefix##div, T, T);                                                             \
  __DCU_ROUNDED(T, prefix##rcp, T);                                                                \
  __DCU_ROUNDED(T, prefix##sqrt, T)
#define __DCU_ROUNDED_CONVERSIONS(T)                                                               \
  __DCU_ROUNDED(int, __##T##2int, T);                                                              \
  __DCU_ROUNDED(unsigned, __##T##2uint, T);                                                        \
  __DCU_ROUNDED(long long, __##T##2ll, T);                                                         \
  __DCU_ROUNDED(unsigned long long, __##T##2ull, T);                                               \
  __DCU_ROUNDED(T, __int2##T, int);                                                                \
  __DCU_ROUNDED(T, __uint2##T, unsigned);                                                          \
  __DCU_ROUNDED(T, __ll2##T, long long);                                                           \
  __DCU_ROUNDED(T, __ull2##T, unsigned long long)
__DCU_ROUNDED_ARITHMETIC(float, __f);
__DCU_ROUNDED_ARITHMETIC(double, __d);
__DCU_ROUNDED_CONVERSIONS(float);
__DCU_ROUNDED_CONVERSIONS(double);
__DCU_ROUNDED(float, __fmaf, float, float, float);
__DCU_ROUNDED(float, __fmaf_ieee, float, float, float);
__DCU_ROUNDED(double, __fma, double, double, double);
__DCU_ROUNDED(float, __double2float, double);

__device__ int __float_as_int(float);
__device__ unsigned __float_as_uint(float);
__device__ float __int_as_float(int);
__device__ float __uint_as_float(unsigned);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long);
__device__ int __double2hiint(double);
__device__ int __double2loint(double);
__device__ double __hiloint2double(int, int);

__device__ void *memcpy(void *, const void *, size_t);
__device__ void *memset(void *, int, size_t);
__device__ long clock();
__device__ long long clock64();
__device__ long long wall_clock64();
__device__ __attribute__((__noreturn__)) void abort();
template <class = void> __device__ __attribute__((__noreturn__)) void exit(int) {
  __builtin_trap();
}

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t);
__device__ void free(void *);
__device__ __attribute__((__noreturn__)) void __assert_fail(const char *, const char *, unsigned,
                                                            const char *);
}
