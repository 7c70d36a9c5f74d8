// <hip/hip_runtime.h>, as far as it depends on what a program defines before it.
#pragma once

#include <dcu/hip_version.h>

typedef unsigned char uchar;

#ifdef HIP_TEMPLATE_KERNEL_LAUNCH
#undef hipLaunchKernelGGL
// The default picks a kernel template's open parameters from the arguments.
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void hipLaunchKernelGGL(Kernel kernel, dim3 grid, dim3 block, size_t sharedBytes,
                        hipStream_t stream, Arguments... arguments) {
  kernel<<<grid, block, sharedBytes, stream>>>(arguments...);
}
#endif
