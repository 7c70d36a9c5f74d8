// The keywords and macros of HIP and CUDA.
#pragma once

#include <stddef.h>

#define __host__ __attribute__((__host__))
#define __device__ __attribute__((__device__))
#define __global__ __attribute__((__global__))
#define __shared__ __attribute__((__shared__))
#define __constant__ __attribute__((__constant__))
#define __managed__ __attribute__((__managed__))
#define __grid_constant__
#define __forceinline__ inline __attribute__((__always_inline__))
#define __inline_hint__
#define __align__(bytes) __attribute__((__aligned__(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __maxnreg__(count)
#define __cluster_dims__(...)
#define CUDART_CB
#define CUDARTAPI
#define CUDAAPI

#define __DCU_HD __host__ __device__
#define __DCU_FIRST(first, ...) first

// As in HIP: the bound is the second argument of the attribute.
#define __launch_bounds__(...)                                                                     \
  __attribute__((amdgpu_flat_work_group_size(1, __DCU_FIRST(__VA_ARGS__, 0))))

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

#define __DCU_LAUNCH(kernel, grid, block, sharedBytes, stream, ...)                                \
  do {                                                                                             \
    kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__);                             \
  } while (0)
#define hipLaunchKernelGGL(kernel, ...) __DCU_LAUNCH((kernel), __VA_ARGS__)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
