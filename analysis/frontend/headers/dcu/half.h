// IEEE half precision.
#pragma once

#include <dcu/small_float.h>

__DCU_SMALL_FLOAT(__half, __half2, half);
typedef __half half;
typedef __half2 half2;
