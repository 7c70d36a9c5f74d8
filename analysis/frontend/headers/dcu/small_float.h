// What the 16-bit floating-point types have in common.
#pragma once

#define __DCU_SMALL_ARITHMETIC(T, op)                                                              \
  __DCU_HD T operator op(const T &, const T &);                                                    \
  __DCU_HD T &operator op## = (T &, const T &)
#define __DCU_SMALL_OPERATORS(T)                                                                   \
  __DCU_SMALL_ARITHMETIC(T, +);                                                                    \
  __DCU_SMALL_ARITHMETIC(T, -);                                                                    \
  __DCU_SMALL_ARITHMETIC(T, *);                                                                    \
  __DCU_SMALL_ARITHMETIC(T, /);                                                                    \
  __DCU_HD T operator+(const T &);                                                                 \
  __DCU_HD T operator-(const T &);                                                                 \
  __DCU_HD bool operator==(const T &, const T &);                                                  \
  __DCU_HD bool operator!=(const T &, const T &);                                                  \
  __DCU_HD bool operator<(const T &, const T &);                                                   \
  __DCU_HD bool operator<=(const T &, const T &);                                                  \
  __DCU_HD bool operator>(const T &, const T &);                                                   \
  __DCU_HD bool operator>=(const T &, const T &)

// `two` is empty for a scalar and 2 for a pair; a comparison gives `Truth`.
#define __DCU_SMALL_FUNCTIONS(T, two, Truth)                                                       \
  __DCU_HD T __hadd##two(T, T);                                                                    \
  __DCU_HD T __hsub##two(T, T);                                                                    \
  __DCU_HD T __hmul##two(T, T);                                                                    \
  __DCU_HD T __hmax##two(T, T);                                                                    \
  __DCU_HD T __hmin##two(T, T);                                                                    \
  __DCU_HD T __hadd##two##_sat(T, T);                                                              \
  __DCU_HD T __hsub##two##_sat(T, T);                                                              \
  __DCU_HD T __hmul##two##_sat(T, T);                                                              \
  __DCU_HD T __h##two##div(T, T);                                                                  \
  __DCU_HD T __hfma##two(T, T, T);                                                                 \
  __DCU_HD T __hfma##two##_relu(T, T, T);                                                          \
  __DCU_HD T __hneg##two(T);                                                                       \
  __DCU_HD T __habs##two(T);                                                                       \
  __DCU_HD Truth __heq##two(T, T);                                                                 \
  __DCU_HD Truth __hne##two(T, T);                                                                 \
  __DCU_HD Truth __hlt##two(T, T);                                                                 \
  __DCU_HD Truth __hle##two(T, T);                                                                 \
  __DCU_HD Truth __hgt##two(T, T);                                                                 \
  __DCU_HD Truth __hge##two(T, T);                                                                 \
  __DCU_HD Truth __hisnan##two(T);                                                                 \
  __device__ T h##two##ceil(T);                                                                    \
  __device__ T h##two##floor(T);                                                                   \
  __device__ T h##two##rint(T);                                                                    \
  __device__ T h##two##trunc(T);                                                                   \
  __device__ T h##two##sqrt(T);                                                                    \
  __device__ T h##two##rsqrt(T);                                                                   \
  __device__ T h##two##rcp(T);                                                                     \
  __device__ T h##two##exp(T);                                                                     \
  __device__ T h##two##exp2(T);                                                                    \
  __device__ T h##two##exp10(T);                                                                   \
  __device__ T h##two##log(T);                                                                     \
  __device__ T h##two##log2(T);                                                                    \
  __device__ T h##two##log10(T);                                                                   \
  __device__ T h##two##sin(T);                                                                     \
  __device__ T h##two##cos(T);                                                                     \
  __device__ T atomicAdd(T *address, T value);                                                     \
  __device__ T unsafeAtomicAdd(T *address, T value);                                               \
  __DCU_SHUFFLES(T);                                                                               \
  __DCU_SMALL_OPERATORS(T)

#define __DCU_SMALL_INTEGER(T, name, Integer, integer)                                             \
  __DCU_ROUNDED(Integer, __##name##2##integer, T);                                                 \
  __DCU_ROUNDED(T, __##integer##2##name, Integer)

// Declares `T`, its pair `T2` and their functions, whose names hold `name` and `name2`.
#define __DCU_SMALL_FLOAT(T, T2, name)                                                             \
  struct T##_raw {                                                                                 \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct T2##_raw {                                                                                \
    unsigned short x, y;                                                                           \
  };                                                                                               \
  struct __align__(2) T {                                                                          \
    unsigned short __x;                                                                            \
    T() = default;                                                                                 \
    __DCU_HD constexpr T(const T##_raw &raw) : __x(raw.x) {}                                       \
    __DCU_HD T(float);                                                                             \
    template <class Number,                                                                        \
              class = typename std::enable_if<std::is_arithmetic<Number>::value>::type>            \
    __DCU_HD T(Number value) : T(float(value)) {}                                                  \
    __DCU_HD operator float() const;                                                               \
    __DCU_HD operator T##_raw() const { return {__x}; }                                            \
  };                                                                                               \
  struct __align__(4) T2 {                                                                         \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    __DCU_HD constexpr T2(const T &x, const T &y) : x(x), y(y) {}                                  \
    __DCU_HD T2(const T2##_raw &raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                     \
    __DCU_HD operator T2##_raw() const { return {x.__x, y.__x}; }                                  \
  };                                                                                               \
  __DCU_SMALL_FUNCTIONS(T, , bool);                                                                \
  __DCU_SMALL_FUNCTIONS(T2, 2, T2);                                                                \
  __DCU_SMALL_INTEGER(T, name, int, int);                                                          \
  __DCU_SMALL_INTEGER(T, name, unsigned, uint);                                                    \
  __DCU_SMALL_INTEGER(T, name, short, short);                                                      \
  __DCU_SMALL_INTEGER(T, name, unsigned short, ushort);                                            \
  __DCU_SMALL_INTEGER(T, name, long long, ll);                                                     \
  __DCU_SMALL_INTEGER(T, name, unsigned long long, ull);                                           \
  __DCU_HD int __hisinf(T);                                                                        \
  __DCU_HD bool __hbeq2(T2, T2);                                                                   \
  __DCU_HD bool __hbne2(T2, T2);                                                                   \
  __DCU_HD T __float2##name(float);                                                                \
  __DCU_HD T __float2##name##_rn(float);                                                           \
  __DCU_HD T __float2##name##_rz(float);                                                           \
  __DCU_HD T __float2##name##_ru(float);                                                           \
  __DCU_HD T __float2##name##_rd(float);                                                           \
  __DCU_HD T __double2##name(double);                                                              \
  __DCU_HD float __##name##2float(T);                                                              \
  __DCU_HD T2 __float2##name##2_rn(float);                                                         \
  __DCU_HD T2 __floats2##name##2_rn(float, float);                                                 \
  __DCU_HD T2 __float22##name##2_rn(float2);                                                       \
  __DCU_HD float2 __##name##22float2(T2);                                                          \
  __DCU_HD T2 __##name##2##name##2(T);                                                             \
  __DCU_HD T2 __halves2##name##2(T, T);                                                            \
  __DCU_HD T2 make_##name##2(T, T);                                                                \
  __DCU_HD T __low2##name(T2);                                                                     \
  __DCU_HD T __high2##name(T2);                                                                    \
  __DCU_HD float __low2float(T2);                                                                  \
  __DCU_HD float __high2float(T2);                                                                 \
  __DCU_HD T2 __low2##name##2(T2);                                                                 \
  __DCU_HD T2 __high2##name##2(T2);                                                                \
  __DCU_HD T2 __lows2##name##2(T2, T2);                                                            \
  __DCU_HD T2 __highs2##name##2(T2, T2);                                                           \
  __DCU_HD T2 __lowhigh2highlow(T2);                                                               \
  __DCU_HD short __##name##_as_short(T);                                                           \
  __DCU_HD unsigned short __##name##_as_ushort(T);                                                 \
  __DCU_HD T __short_as_##name(short);                                                             \
  __DCU_HD T __ushort_as_##name(unsigned short)
