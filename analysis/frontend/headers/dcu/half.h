// hip_fp16.h and cuda_fp16.h.
#pragma once

#include <dcu/half_types.h>

typedef __half half, nv_half;
typedef __half2 half2, nv_half2;
