// hip_bf16.h, hip_bfloat16.h and cuda_bf16.h.
#pragma once

#include <dcu/half.h>

typedef __hip_bfloat16 __nv_bfloat16, nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162, nv_bfloat162;
typedef __hip_bfloat16_raw __nv_bfloat16_raw;
typedef __hip_bfloat162_raw __nv_bfloat162_raw;

struct hip_bfloat16 {
  unsigned short data;
  hip_bfloat16() = default;
  __DCU_HD explicit hip_bfloat16(float value) : data(__bfloat16_as_ushort(value)) {}
  __DCU_HD hip_bfloat16 &operator=(float value) { return *this = hip_bfloat16(value); }
  __DCU_HD hip_bfloat16 &operator+=(float value) { return *this = *this + value; }
  __DCU_HD hip_bfloat16 &operator*=(float value) { return *this = *this * value; }
  __DCU_HD operator float() const { return __ushort_as_bfloat16(data); }
  __DCU_HD static hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
};
