// Takes the place of runtime.h when the user names a real HIP installation.
#pragma once

#define __HIP_PLATFORM_AMD__ 1
#include <__clang_hip_runtime_wrapper.h>

#include <hip/hip_runtime.h>

#include "vendor_builtin.h"
