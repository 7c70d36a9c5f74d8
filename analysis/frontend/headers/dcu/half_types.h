// Half precision and bfloat16 under their reserved names. These are slow to parse and so are
// precompiled; the names that a program might use for its own come with half.h and bfloat16.h.
#pragma once

#include <dcu/small_float.h>

__DCU_SMALL_TYPES(__half, __half2, _Float16);
__DCU_SMALL_FUNCTIONS(__half, __half2);
__DCU_SMALL_CONVERSIONS(__half, __half2, half);

__DCU_SMALL_TYPES(__hip_bfloat16, __hip_bfloat162, __bf16);
__DCU_SMALL_FUNCTIONS(__hip_bfloat16, __hip_bfloat162);
__DCU_SMALL_CONVERSIONS(__hip_bfloat16, __hip_bfloat162, bfloat16);
