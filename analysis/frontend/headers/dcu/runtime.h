// What hipcc and nvcc show to every file: the language's keywords, the device functions and the
// runtime API, under both their HIP and their CUDA names.
//
// Names and signatures are the real ones, since the analysis knows functions by name. Only small
// helpers that shape indices and sizes have bodies.
#pragma once

#include <dcu/language.h>

// Before the C++ library, whose using-declarations must see the device overloads.
#include <dcu/math.h>

#include <assert.h>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <limits>
#include <math.h>
#include <new>
#include <stdlib.h>
#include <type_traits>
#include <utility>

#include <dcu/vectors.h>

#include <dcu/device.h>

#include <dcu/handles.h>

#define __DCU_API(name) hip##name
#define __DCU_DEVICE_PROPERTIES hipDeviceProp_t
#include <dcu/api.inc>
#define __DCU_API(name) cuda##name
#define __DCU_DEVICE_PROPERTIES cudaDeviceProp
#include <dcu/api.inc>

#include <dcu/vendor_api.h>

#include <dcu/textures.h>

#include <dcu/rare_api.h>
#include <dcu/vendor_builtin.h>
