// ATen's grid-stride loop. It is apart from the rest because many extensions define their own.
#pragma once

#include <dcu/torch.h>

#define CUDA_KERNEL_LOOP_TYPE(i, n, Index)                                                         \
  for (Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)
