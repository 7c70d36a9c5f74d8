// rocPRIM's reductions and scans.
#pragma once

namespace rocprim {

__DCU_HD constexpr unsigned warp_size() { return warpSize; }
__DCU_HD constexpr unsigned device_warp_size() { return warpSize; }
inline unsigned host_warp_size() { return warpSize; }
__device__ inline unsigned lane_id() { return __lane_id(); }
__device__ inline void syncthreads() { __syncthreads(); }
__device__ inline void wave_barrier() { __builtin_amdgcn_wave_barrier(); }

#define __DCU_PRIM_OPERATION(name, result)                                                         \
  template <class = void> struct name {                                                            \
    template <class T> __DCU_HD T operator()(T a, T b) const { return result; }                    \
  }
__DCU_PRIM_OPERATION(plus, a + b);
__DCU_PRIM_OPERATION(minimum, b < a ? b : a);
__DCU_PRIM_OPERATION(maximum, a < b ? b : a);

enum class block_reduce_algorithm { using_warp_reduce, raking_reduce, default_algorithm };
enum class block_scan_algorithm { using_warp_scan, reduce_then_scan, default_algorithm };

#define __DCU_PRIM_METHOD(name) template <class... Arguments> __device__ void name(Arguments &&...)
struct __Collective {
  struct storage_type {
    char bytes[4];
  };
};
struct __Reduction : __Collective {
  __DCU_PRIM_METHOD(reduce);
};
struct __Scan : __Collective {
  __DCU_PRIM_METHOD(inclusive_scan);
  __DCU_PRIM_METHOD(exclusive_scan);
};
template <class T, unsigned...> struct warp_reduce : __Reduction {};
template <class T, unsigned...> struct warp_scan : __Scan {};
template <class T, unsigned, block_reduce_algorithm = block_reduce_algorithm::default_algorithm,
          unsigned...>
struct block_reduce : __Reduction {};
template <class T, unsigned, block_scan_algorithm = block_scan_algorithm::default_algorithm,
          unsigned...>
struct block_scan : __Scan {};

#define __DCU_PRIM_DEVICE(name) template <class... Arguments> hipError_t name(Arguments &&...)
__DCU_PRIM_DEVICE(reduce);
__DCU_PRIM_DEVICE(inclusive_scan);
__DCU_PRIM_DEVICE(exclusive_scan);
__DCU_PRIM_DEVICE(radix_sort_keys);
__DCU_PRIM_DEVICE(radix_sort_pairs);

} // namespace rocprim
