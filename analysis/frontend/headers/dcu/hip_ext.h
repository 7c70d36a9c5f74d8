// AMD's launch that records events around the kernel.
#pragma once

#include <dcu/hip_version.h>

#define hipExtAnyOrderLaunch 1
#define hipExtLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, start, stop, flags, ...)   \
  do {                                                                                             \
    if (start)                                                                                     \
      hipEventRecord(start, stream);                                                               \
    __DCU_LAUNCH((kernel), grid, block, sharedBytes, stream, __VA_ARGS__);                         \
    if (stop)                                                                                      \
      hipEventRecord(stop, stream);                                                                \
  } while (0)
