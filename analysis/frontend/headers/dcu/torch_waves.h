// PyTorch's wave functions, which span a whole wave unless they are given a width.
#pragma once

#include <dcu/torch.h>

template <class = void> __device__ unsigned long long WARP_BALLOT(int predicate, unsigned = ~0u) {
  return __ballot(predicate);
}
#define __DCU_TORCH_SHUFFLE(name, shuffle)                                                         \
  template <class T, class... None>                                                                \
  __device__ T name(T value, int lane, int width = warpSize, unsigned = ~0u, None...) {            \
    return shuffle(value, lane, width);                                                            \
  }                                                                                                \
  static_assert(true, "")
__DCU_TORCH_SHUFFLE(WARP_SHFL, __shfl);
__DCU_TORCH_SHUFFLE(WARP_SHFL_UP, __shfl_up);
__DCU_TORCH_SHUFFLE(WARP_SHFL_DOWN, __shfl_down);
__DCU_TORCH_SHUFFLE(WARP_SHFL_XOR, __shfl_xor);
