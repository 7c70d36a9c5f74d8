// The 8-bit floating-point types.
#pragma once

#include <dcu/bfloat16.h>

#define __DCU_FP8(name, Bits, Wide)                                                                \
  struct name {                                                                                    \
    Bits __x;                                                                                      \
    name() = default;                                                                              \
    template <class T, class... More> __DCU_HD name(const T &, More...);                           \
    __DCU_HD operator Wide() const;                                                                \
    template <class T> __DCU_HD explicit operator T() const;                                       \
  }
#define __DCU_FP8_FORMAT(prefix, format)                                                           \
  __DCU_FP8(prefix##_fp8_##format, unsigned char, float);                                          \
  __DCU_FP8(prefix##_fp8x2_##format, unsigned short, float2);                                      \
  __DCU_FP8(prefix##_fp8x4_##format, unsigned, float4)
#define __DCU_FP8_API(prefix)                                                                      \
  typedef unsigned char prefix##_fp8_storage_t;                                                    \
  typedef unsigned short prefix##_fp8x2_storage_t;                                                 \
  typedef unsigned prefix##_fp8x4_storage_t;                                                       \
  __DCU_HD unsigned char prefix##_cvt_float_to_fp8(float, int saturation, int format);             \
  __DCU_HD unsigned short prefix##_cvt_float2_to_fp8x2(float2, int saturation, int format);        \
  __DCU_HD unsigned char prefix##_cvt_halfraw_to_fp8(__half_raw, int saturation, int format);      \
  __DCU_HD unsigned char prefix##_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw, int saturation,        \
                                                         int format);                              \
  __DCU_HD __half_raw prefix##_cvt_fp8_to_halfraw(unsigned char, int format);                      \
  __DCU_HD __half2_raw prefix##_cvt_fp8x2_to_halfraw2(unsigned short, int format);                 \
  __DCU_FP8_FORMAT(prefix, e4m3);                                                                  \
  __DCU_FP8_FORMAT(prefix, e5m2)

enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
__DCU_FP8_API(__hip);
__DCU_FP8_API(__nv);
__DCU_FP8_FORMAT(__hip, e4m3_fnuz);
__DCU_FP8_FORMAT(__hip, e5m2_fnuz);
