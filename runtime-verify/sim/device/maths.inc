// The maths functions that the host's library lacks, in terms of those that it has.

extern "C" double erfcinv(double);

namespace dcu_sim {

constexpr double Pi = 3.141592653589793, Root2 = 1.4142135623730951;

template <class T, class Bits> static T neighbour(T from, T towards) {
  if (from == towards || from != from || towards != towards)
    return from == towards ? towards : from + towards;
  if (from == 0)
    return __builtin_elementwise_copysign(bitsAs<T>(Bits(1)), towards);
  return bitsAs<T>(bitsAs<Bits>(from) + ((from < towards) == (from > 0) ? Bits(1) : Bits(-1)));
}

static double splitExponent(double x, int *exponent) {
  *exponent = x == 0 || !__builtin_isfinite(x) ? 0 : __builtin_ilogb(x) + 1;
  return __builtin_ldexp(x, -*exponent);
}

// Each in `float` and in `double`.
#define MATHS(T, f, Bits)                                                                          \
  T rsqrt##f(T x) { return 1 / __builtin_sqrt(x); }                                                \
  T rcbrt##f(T x) { return 1 / __builtin_cbrt(x); }                                                \
  T rhypot##f(T x, T y) { return 1 / __builtin_hypot(x, y); }                                      \
  T sinpi##f(T x) { return __builtin_sin(Pi * __builtin_remainder(x, 2)); }                        \
  T cospi##f(T x) { return __builtin_cos(Pi * __builtin_remainder(x, 2)); }                        \
  T erfinv##f(T x) { return erfcinv(1.0 - x); }                                                    \
  T erfcx##f(T x) { return __builtin_exp(double(x) * x) * __builtin_erfc(x); }                     \
  T normcdf##f(T x) { return __builtin_erfc(-x / Root2) / 2; }                                     \
  T normcdfinv##f(T x) { return -Root2 * erfcinv(2.0 * x); }                                       \
  T norm3d##f(T x, T y, T z) { return __builtin_hypot(__builtin_hypot(x, y), z); }                 \
  T norm4d##f(T x, T y, T z, T w) { return __builtin_hypot(norm3d##f(x, y, z), w); }               \
  T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); }                                   \
  T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); }                           \
  T nextafter##f(T from, T towards) { return neighbour<T, Bits>(from, towards); }                  \
  T nan##f(const char *) { return __builtin_nan(""); }                                             \
  T frexp##f(T x, int *exponent) { return splitExponent(x, exponent); }                            \
  T modf##f(T x, T *whole) { return x - (*whole = __builtin_trunc(x)); }                           \
  void sincos##f(T x, T *sine, T *cosine) { *sine = __builtin_sin(x), *cosine = __builtin_cos(x); } \
  void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi##f(x), *cosine = cospi##f(x); }        \
  int __isnan##f(T x) { return x != x; }                                                           \
  int __isinf##f(T x) { return __builtin_isinf(x); }                                               \
  int __finite##f(T x) { return __builtin_isfinite(x); }                                           \
  int __signbit##f(T x) { return __builtin_signbit(x); }
MATHS(float, f, Word)
MATHS(double, , Wide)

float rsqrt(float x) { return rsqrtf(x); }
float frexp(float x, int *exponent) { return frexpf(x, exponent); }
float modf(float x, float *whole) { return modff(x, whole); }
void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
void __sincosf(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
float fdividef(float a, float b) { return a / b; }
float __fdividef(float a, float b) { return a / b; }
float __frsqrt_rn(float x) { return rsqrtf(x); }
float __saturatef(float x) { return __builtin_fminf(__builtin_fmaxf(x, 0), 1); }

// A name that ends in `_rn`, `_rz`, `_ru` or `_rd` and has no definition of its own gets the one
// without that ending, which rounds to nearest.
#define ARITHMETIC(T, prefix)                                                                      \
  T prefix##add(T a, T b) { return a + b; }                                                        \
  T prefix##sub(T a, T b) { return a - b; }                                                        \
  T prefix##mul(T a, T b) { return a * b; }                                                        \
  T prefix##div(T a, T b) { return a / b; }                                                        \
  T prefix##rcp(T x) { return 1 / x; }                                                             \
  T prefix##sqrt(T x) { return __builtin_sqrt(x); }
ARITHMETIC(float, __f)
ARITHMETIC(double, __d)
float __fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
float __fmaf_ieee(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
double __fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
float __double2float(double x) { return x; }

#define INTEGER_CONVERSION(T, name, Integer, integer)                                              \
  Integer __##name##2##integer##_rn(T x) { return __builtin_rint(x); }                             \
  Integer __##name##2##integer##_rz(T x) { return __builtin_trunc(x); }                            \
  Integer __##name##2##integer##_ru(T x) { return __builtin_ceil(x); }                             \
  Integer __##name##2##integer##_rd(T x) { return __builtin_floor(x); }                            \
  T __##integer##2##name(Integer x) { return x; }
#define INTEGER_CONVERSIONS(T, name)                                                               \
  INTEGER_CONVERSION(T, name, int, int)                                                            \
  INTEGER_CONVERSION(T, name, Word, uint)                                                          \
  INTEGER_CONVERSION(T, name, long long, ll)                                                       \
  INTEGER_CONVERSION(T, name, Wide, ull)
INTEGER_CONVERSIONS(float, float)
INTEGER_CONVERSIONS(double, double)

} // namespace dcu_sim
