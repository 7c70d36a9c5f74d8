// What the 16-bit floating-point types have in common. All of it computes in `float`.
// The functions are templates, so that they give way to a program's own.
#pragma once

namespace __dcu {
template <class T>
using IfNumber =
    typename std::enable_if<!std::is_class<T>::value && std::is_convertible<T, float>::value>::type;
template <class T>
using IfWrapper =
    typename std::enable_if<std::is_class<T>::value, decltype(&T::operator float)>::type;
} // namespace __dcu

#define __DCU_SMALL_ARITHMETIC(T, T2, op, name)                                                    \
  __DCU_HD inline T operator op(const T &a, const T &b) { return float(a) op float(b); }           \
  __DCU_HD inline T2 operator op(const T2 &a, const T2 &b) { return {a.x op b.x, a.y op b.y}; }    \
  __DCU_HD inline T &operator op## = (T & a, const T &b) { return a = a op b; }                    \
  __DCU_HD inline T2 &operator op## = (T2 & a, const T2 &b) { return a = a op b; }                 \
  template <class = void> __DCU_HD T __h##name(T a, T b) { return a op b; }                        \
  template <class = void> __DCU_HD T2 __h##name##2(T2 a, T2 b) { return a op b; }                  \
  template <class = void> __DCU_HD T __h##name##_rn(T a, T b) { return a op b; }                   \
  template <class = void> __DCU_HD T2 __h##name##2_rn(T2 a, T2 b) { return a op b; }               \
  static_assert(true, "")

#define __DCU_SMALL_COMPARISON(T, T2, op, name)                                                    \
  __DCU_HD inline bool operator op(const T &a, const T &b) { return float(a) op float(b); }        \
  __DCU_HD inline bool operator op(const T2 &a, const T2 &b) { return a.x op b.x && a.y op b.y; }  \
  template <class = void> __DCU_HD bool __h##name(T a, T b) { return a op b; }                     \
  template <class = void> __DCU_HD bool __hb##name##2(T2 a, T2 b) { return a op b; }               \
  template <class = void> __DCU_HD T2 __h##name##2(T2 a, T2 b) {                                   \
    return {a.x op b.x, a.y op b.y};                                                               \
  }                                                                                                \
  template <class = void> __DCU_HD unsigned __h##name##2_mask(T2 a, T2 b) {                        \
    return (a.x op b.x ? 0xFFFFu : 0) | (a.y op b.y ? 0xFFFF0000u : 0);                            \
  }                                                                                                \
  static_assert(true, "")

#define __DCU_SMALL_MATH(T, T2, name, ofFloat)                                                     \
  template <class = void> __device__ T h##name(T a) { return ofFloat(a); }                         \
  template <class = void> __device__ T2 h2##name(T2 a) { return {ofFloat(a.x), ofFloat(a.y)}; }    \
  static_assert(true, "")

#define __DCU_SMALL_SHUFFLE(T, Bits, name, Lane)                                                   \
  template <class = void> __device__ T name(T value, Lane lane, int width = warpSize) {            \
    return __builtin_bit_cast(                                                                     \
        T, (Bits)(name(unsigned(__builtin_bit_cast(Bits, value)), lane, width)));                  \
  }                                                                                                \
  template <class = void>                                                                          \
  __device__ T name##_sync(unsigned long long mask, T value, Lane lane, int width = warpSize) {    \
    return __builtin_bit_cast(                                                                     \
        T, (Bits)(name##_sync(mask, unsigned(__builtin_bit_cast(Bits, value)), lane, width)));     \
  }                                                                                                \
  static_assert(true, "")
#define __DCU_SMALL_SHUFFLES(T, Bits)                                                              \
  __DCU_SMALL_SHUFFLE(T, Bits, __shfl, int);                                                       \
  __DCU_SMALL_SHUFFLE(T, Bits, __shfl_up, unsigned);                                               \
  __DCU_SMALL_SHUFFLE(T, Bits, __shfl_down, unsigned);                                             \
  __DCU_SMALL_SHUFFLE(T, Bits, __shfl_xor, int)

#define __DCU_SMALL_INTEGER(T, name, Integer, integer)                                             \
  template <class = void> __device__ Integer __##name##2##integer##_rn(T a) {                      \
    return (Integer)(rintf(a));                                                                    \
  }                                                                                                \
  template <class = void> __device__ Integer __##name##2##integer##_rz(T a) {                      \
    return (Integer)(truncf(a));                                                                   \
  }                                                                                                \
  template <class = void> __device__ Integer __##name##2##integer##_rd(T a) {                      \
    return (Integer)(floorf(a));                                                                   \
  }                                                                                                \
  template <class = void> __device__ Integer __##name##2##integer##_ru(T a) {                      \
    return (Integer)(ceilf(a));                                                                    \
  }                                                                                                \
  template <class = void> __DCU_HD T __##integer##2##name##_rn(Integer a) { return a; }            \
  __DCU_HD T __##integer##2##name##_rz(Integer);                                                   \
  __DCU_HD T __##integer##2##name##_rd(Integer);                                                   \
  __DCU_HD T __##integer##2##name##_ru(Integer)

// Defines `T` around the compiler's type `Native`, and its pair `T2`.
#define __DCU_SMALL_TYPES(T, T2, Native)                                                           \
  struct T##_raw {                                                                                 \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct T2##_raw {                                                                                \
    unsigned short x, y;                                                                           \
  };                                                                                               \
  struct T {                                                                                       \
    Native __x;                                                                                    \
    T() = default;                                                                                 \
    __DCU_HD T(const T##_raw &raw) : __x(__builtin_bit_cast(Native, raw)) {}                       \
    template <class Number, class = __dcu::IfNumber<Number>>                                       \
    __DCU_HD constexpr T(Number value) : __x(Native(value)) {}                                     \
    template <class Other, class = __dcu::IfWrapper<Other>, class = void>                          \
    __DCU_HD explicit T(const Other &value) : __x(Native(float(value))) {}                         \
    __DCU_HD constexpr operator float() const { return __x; }                                      \
    __DCU_HD operator T##_raw() const { return __builtin_bit_cast(T##_raw, __x); }                 \
  };                                                                                               \
  struct __align__(4) T2 {                                                                         \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    __DCU_HD constexpr T2(const T &x, const T &y) : x(x), y(y) {}                                  \
    __DCU_HD T2(const T2##_raw &raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {}                     \
    __DCU_HD operator T2##_raw() const { return __builtin_bit_cast(T2##_raw, *this); }             \
  }

#define __DCU_SMALL_FUNCTIONS(T, T2)                                                               \
  __DCU_SMALL_ARITHMETIC(T, T2, +, add);                                                           \
  __DCU_SMALL_ARITHMETIC(T, T2, -, sub);                                                           \
  __DCU_SMALL_ARITHMETIC(T, T2, *, mul);                                                           \
  __DCU_SMALL_ARITHMETIC(T, T2, /, div);                                                           \
  __DCU_SMALL_COMPARISON(T, T2, ==, eq);                                                           \
  __DCU_SMALL_COMPARISON(T, T2, !=, ne);                                                           \
  __DCU_SMALL_COMPARISON(T, T2, <, lt);                                                            \
  __DCU_SMALL_COMPARISON(T, T2, <=, le);                                                           \
  __DCU_SMALL_COMPARISON(T, T2, >, gt);                                                            \
  __DCU_SMALL_COMPARISON(T, T2, >=, ge);                                                           \
  __DCU_SMALL_MATH(T, T2, ceil, ceilf);                                                            \
  __DCU_SMALL_MATH(T, T2, floor, floorf);                                                          \
  __DCU_SMALL_MATH(T, T2, rint, rintf);                                                            \
  __DCU_SMALL_MATH(T, T2, trunc, truncf);                                                          \
  __DCU_SMALL_MATH(T, T2, sqrt, sqrtf);                                                            \
  __DCU_SMALL_MATH(T, T2, rsqrt, rsqrtf);                                                          \
  __DCU_SMALL_MATH(T, T2, exp, expf);                                                              \
  __DCU_SMALL_MATH(T, T2, exp2, exp2f);                                                            \
  __DCU_SMALL_MATH(T, T2, exp10, exp10f);                                                          \
  __DCU_SMALL_MATH(T, T2, log, logf);                                                              \
  __DCU_SMALL_MATH(T, T2, log2, log2f);                                                            \
  __DCU_SMALL_MATH(T, T2, log10, log10f);                                                          \
  __DCU_SMALL_MATH(T, T2, sin, sinf);                                                              \
  __DCU_SMALL_MATH(T, T2, cos, cosf);                                                              \
  __DCU_SMALL_MATH(T, T2, tanh, tanhf);                                                            \
  __DCU_SMALL_MATH(T, T2, rcp, __frcp_rn);                                                         \
  __DCU_HD inline T operator-(const T &a) { return -float(a); }                                    \
  __DCU_HD inline T2 operator-(const T2 &a) { return {-a.x, -a.y}; }                               \
  template <class = void> __DCU_HD T __hneg(T a) { return -a; }                                    \
  template <class = void> __DCU_HD T2 __hneg2(T2 a) { return -a; }                                 \
  template <class = void> __DCU_HD T __habs(T a) { return __builtin_fabsf(a); }                    \
  template <class = void> __DCU_HD T2 __habs2(T2 a) { return {__habs(a.x), __habs(a.y)}; }         \
  template <class = void> __DCU_HD T __hmax(T a, T b) { return __builtin_fmaxf(a, b); }            \
  template <class = void> __DCU_HD T __hmin(T a, T b) { return __builtin_fminf(a, b); }            \
  template <class = void> __DCU_HD T2 __h2div(T2 a, T2 b) { return a / b; }                        \
  template <class = void> __DCU_HD T __hfma(T a, T b, T c) { return __builtin_fmaf(a, b, c); }     \
  template <class = void> __DCU_HD T2 __hfma2(T2 a, T2 b, T2 c) {                                  \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                         \
  }                                                                                                \
  template <class = void> __DCU_HD bool __hisnan(T a) { return __builtin_isnan(float(a)); }        \
  template <class = void> __DCU_HD int __hisinf(T a) { return __builtin_isinf_sign(float(a)); }    \
  template <class = void> __DCU_HD T __hmax_nan(T a, T b) {                                        \
    return a != a || b != b ? a + b : __hmax(a, b);                                                \
  }                                                                                                \
  template <class = void> __DCU_HD T __hmin_nan(T a, T b) {                                        \
    return a != a || b != b ? a + b : __hmin(a, b);                                                \
  }                                                                                                \
  template <class = void> __DCU_HD T2 __hmax2(T2 a, T2 b) {                                        \
    return {__hmax(a.x, b.x), __hmax(a.y, b.y)};                                                   \
  }                                                                                                \
  template <class = void> __DCU_HD T2 __hmin2(T2 a, T2 b) {                                        \
    return {__hmin(a.x, b.x), __hmin(a.y, b.y)};                                                   \
  }                                                                                                \
  template <class = void> __device__ T atomicAdd(T *address, T value);                             \
  template <class = void> __device__ T2 atomicAdd(T2 *address, T2 value);                          \
  __device__ T unsafeAtomicAdd(T *address, T value);                                               \
  __device__ T2 unsafeAtomicAdd(T2 *address, T2 value);                                            \
  __DCU_SMALL_SHUFFLES(T, unsigned short);                                                         \
  __DCU_SMALL_SHUFFLES(T2, unsigned)

// `name` is how the conversions spell the type. Ports fill gaps in older toolkits with their own,
// which these templates give way to.
#define __DCU_SMALL_CONVERSIONS(T, T2, name)                                                       \
  __DCU_SMALL_INTEGER(T, name, int, int);                                                          \
  __DCU_SMALL_INTEGER(T, name, unsigned, uint);                                                    \
  __DCU_SMALL_INTEGER(T, name, short, short);                                                      \
  __DCU_SMALL_INTEGER(T, name, unsigned short, ushort);                                            \
  __DCU_SMALL_INTEGER(T, name, long long, ll);                                                     \
  __DCU_SMALL_INTEGER(T, name, unsigned long long, ull);                                           \
  template <class = void> __DCU_HD T __float2##name(float a) { return a; }                         \
  template <class = void> __DCU_HD T __float2##name##_rn(float a) { return a; }                    \
  template <class = void> __DCU_HD T __double2##name(double a) { return a; }                       \
  template <class = void> __DCU_HD float __##name##2float(T a) { return a; }                       \
  template <class = void> __DCU_HD T2 __float2##name##2_rn(float a) { return {a, a}; }             \
  template <class = void> __DCU_HD T2 __floats2##name##2_rn(float a, float b) { return {a, b}; }   \
  template <class = void> __DCU_HD T2 __float22##name##2_rn(float2 a) { return {a.x, a.y}; }       \
  template <class = void> __DCU_HD float2 __##name##22float2(T2 a) { return {a.x, a.y}; }          \
  template <class = void> __DCU_HD T2 __##name##2##name##2(T a) { return {a, a}; }                 \
  template <class = void> __DCU_HD T2 __halves2##name##2(T a, T b) { return {a, b}; }              \
  template <class = void> __DCU_HD T2 make_##name##2(T a, T b) { return {a, b}; }                  \
  template <class = void> __DCU_HD T __low2##name(T2 a) { return a.x; }                            \
  template <class = void> __DCU_HD T __high2##name(T2 a) { return a.y; }                           \
  template <class = void> __DCU_HD float __low2float(T2 a) { return a.x; }                         \
  template <class = void> __DCU_HD float __high2float(T2 a) { return a.y; }                        \
  template <class = void> __DCU_HD T2 __low2##name##2(T2 a) { return {a.x, a.x}; }                 \
  template <class = void> __DCU_HD T2 __high2##name##2(T2 a) { return {a.y, a.y}; }                \
  template <class = void> __DCU_HD T2 __lows2##name##2(T2 a, T2 b) { return {a.x, b.x}; }          \
  template <class = void> __DCU_HD T2 __highs2##name##2(T2 a, T2 b) { return {a.y, b.y}; }         \
  template <class = void> __DCU_HD T2 __lowhigh2highlow(T2 a) { return {a.y, a.x}; }               \
  template <class = void> __DCU_HD short __##name##_as_short(T a) {                                \
    return __builtin_bit_cast(short, a);                                                           \
  }                                                                                                \
  template <class = void> __DCU_HD unsigned short __##name##_as_ushort(T a) {                      \
    return __builtin_bit_cast(unsigned short, a);                                                  \
  }                                                                                                \
  template <class = void> __DCU_HD T __short_as_##name(short a) {                                  \
    return __builtin_bit_cast(T, a);                                                               \
  }                                                                                                \
  template <class = void> __DCU_HD T __ushort_as_##name(unsigned short a) {                        \
    return __builtin_bit_cast(T, a);                                                               \
  }                                                                                                \
  __DCU_HD T __float2##name##_rz(float);                                                           \
  __DCU_HD T __float2##name##_ru(float);                                                           \
  __DCU_HD T __float2##name##_rd(float)
