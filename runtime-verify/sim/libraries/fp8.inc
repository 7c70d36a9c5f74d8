// The 8-bit floating-point types. They round to nearest, ties to even.
#ifdef __DCU_FP8
namespace dcu_fp8 {

struct Format {
  int fractionBits, bias;
  /// The codes of the largest finite value, and of what a larger one becomes if it may.
  unsigned largest, overflow;
  /// There is no -0: its code is the only NaN.
  __device__ bool hasOneZero() const { return overflow == 0x80; }
};

/// By the number that both toolkits give a format.
__device__ inline Format formatOf(int number) {
  return number == 0   ? Format{3, 7, 0x7e, 0x7f}
         : number == 1 ? Format{2, 15, 0x7b, 0x7c}
         : number == 2 ? Format{3, 8, 0x7f, 0x80}
                       : Format{2, 16, 0x7f, 0x80};
}

__device__ inline float twoTo(int power) { return __builtin_bit_cast(float, (power + 127) << 23); }

__device__ inline unsigned char encode(float value, bool saturates, int number) {
  const Format format = formatOf(number);
  const unsigned bits = __builtin_bit_cast(unsigned, value);
  if (value != value)
    return format.hasOneZero() ? 0x80 : 0x7f;
  const float size = __builtin_fminf(__builtin_fabsf(value), twoTo(20));
  const int own = int(__builtin_bit_cast(unsigned, size) >> 23) - 127;
  const int exponent = own > 1 - format.bias ? own : 1 - format.bias;
  unsigned code = ((exponent + format.bias - 1) << format.fractionBits) +
                  unsigned(__builtin_rintf(size * twoTo(format.fractionBits - exponent)));
  if (code > format.largest)
    code = saturates ? format.largest : format.overflow;
  return code == 0 && format.hasOneZero() ? 0 : code | bits >> 31 << 7;
}

__device__ inline float decode(unsigned byte, int number) {
  const Format format = formatOf(number);
  const unsigned code = byte & 0x7f, field = code >> format.fractionBits;
  const float sign = byte & 0x80 ? -1 : 1;
  if (format.hasOneZero() ? (byte & 0xff) == 0x80 : code > format.largest)
    return number == 1 && code == format.overflow ? sign * __builtin_inff() : __builtin_nanf("");
  const int exponent = field ? field : 1;
  return sign * (code - ((exponent - 1) << format.fractionBits)) *
         twoTo(exponent - format.bias - format.fractionBits);
}

template <class T> __device__ unsigned encodeTwo(const T &pair, bool saturates, int number) {
  return encode(pair.x, saturates, number) | encode(pair.y, saturates, number) << 8;
}
__device__ inline unsigned encodeFour(int number, const float4 &four) {
  return encodeTwo(four, true, number) | encodeTwo(float2{four.z, four.w}, true, number) << 16;
}
template <class T> __device__ unsigned encodeFour(int number, const T &low, const T &high) {
  return encodeTwo(low, true, number) | encodeTwo(high, true, number) << 16;
}

} // namespace dcu_fp8

#define DCU_FP8(prefix, format, number)                                                            \
  template <class T, class... More>                                                                \
  __DCU_HD prefix##_fp8_##format::prefix##_fp8_##format(const T &value, More...)                   \
      : __x(dcu_fp8::encode(float(value), true, number)) {}                                        \
  template <class T, class... More>                                                                \
  __DCU_HD prefix##_fp8x2_##format::prefix##_fp8x2_##format(const T &pair, More...)                \
      : __x(dcu_fp8::encodeTwo(pair, true, number)) {}                                             \
  template <class T, class... More>                                                                \
  __DCU_HD prefix##_fp8x4_##format::prefix##_fp8x4_##format(const T &first, More... more)          \
      : __x(dcu_fp8::encodeFour(number, first, more...)) {}                                        \
  __DCU_HD prefix##_fp8_##format::operator float() const { return dcu_fp8::decode(__x, number); }  \
  template <class T> __DCU_HD prefix##_fp8_##format::operator T() const {                          \
    return T(dcu_fp8::decode(__x, number));                                                        \
  }                                                                                                \
  __DCU_HD prefix##_fp8x2_##format::operator float2() const {                                      \
    return {dcu_fp8::decode(__x, number), dcu_fp8::decode(__x >> 8, number)};                      \
  }                                                                                                \
  __DCU_HD prefix##_fp8x4_##format::operator float4() const {                                      \
    return {dcu_fp8::decode(__x, number), dcu_fp8::decode(__x >> 8, number),                       \
            dcu_fp8::decode(__x >> 16, number), dcu_fp8::decode(__x >> 24, number)};               \
  }
#define DCU_FP8_API(prefix)                                                                        \
  __DCU_HD unsigned char prefix##_cvt_float_to_fp8(float value, int saturates, int number) {       \
    return dcu_fp8::encode(value, saturates, number);                                              \
  }                                                                                                \
  __DCU_HD unsigned short prefix##_cvt_float2_to_fp8x2(float2 pair, int saturates, int number) {   \
    return dcu_fp8::encodeTwo(pair, saturates, number);                                            \
  }                                                                                                \
  DCU_FP8(prefix, e4m3, 0)                                                                         \
  DCU_FP8(prefix, e5m2, 1)
DCU_FP8_API(__hip)
DCU_FP8_API(__nv)
DCU_FP8(__hip, e4m3_fnuz, 2)
DCU_FP8(__hip, e5m2_fnuz, 3)
#endif
