// What stands in for a builtin that only a vendor's compiler has, such as `__builtin_hcu_*`, and
// for a template of a missing header.
#pragma once

namespace __dcu {
struct AnyValue {
  template <class T> __host__ __device__ operator T() const;
};
} // namespace __dcu

template <class...> struct __dcuUnknownClass {};
// The same with numbers among its arguments, named for their order of types and numbers.
template <auto...> struct __dcuUnknownClassN {};
template <auto, class...> struct __dcuUnknownClassNT {};
template <class, auto...> struct __dcuUnknownClassTN {};
template <class, auto, class...> struct __dcuUnknownClassTNT {};
template <class, class, auto...> struct __dcuUnknownClassTTN {};
// No call matches it, so each is kept as an error with its arguments.
template <class..., class Never> auto __dcuUnknownFunction();

template <class... Arguments> __host__ __device__ __dcu::AnyValue __dcuVendorBuiltin(Arguments...);
template <class... Arguments> __host__ __device__ __dcu::AnyValue __dcuBarrierBuiltin(Arguments...);
template <class A, class B, class Sum, class... Modes>
__host__ __device__ Sum __dcuMatrixBuiltin(A, B, Sum, Modes...);
template <class T, class... Others> __host__ __device__ T __dcuPackedBuiltin(T, Others...);

__device__ int __builtin_hcu_get_wave_id();
template <class T> __device__ T __builtin_hcu_mov_b64(T value) { return value; }
#define __builtin_hcu_s_ebarrier_sync(...) __builtin_amdgcn_s_barrier()

// Hygon's names for the builtins that AMD has too.
#define __builtin_hcu_readfirstlane __builtin_amdgcn_readfirstlane
#define __builtin_hcu_readlane __builtin_amdgcn_readlane
#define __builtin_hcu_s_barrier __builtin_amdgcn_s_barrier
#define __builtin_hcu_sched_barrier __builtin_amdgcn_sched_barrier
#define __builtin_hcu_sched_group_barrier __builtin_amdgcn_sched_group_barrier
#define __builtin_hcu_wave_barrier __builtin_amdgcn_wave_barrier
#define __builtin_hcu_s_waitcnt __builtin_amdgcn_s_waitcnt
#define __builtin_hcu_s_sleep __builtin_amdgcn_s_sleep
#define __builtin_hcu_s_setprio __builtin_amdgcn_s_setprio
#define __builtin_hcu_fence __builtin_amdgcn_fence
#define __builtin_hcu_wavefrontsize __builtin_amdgcn_wavefrontsize
#define __builtin_hcu_ballot_w64 __builtin_amdgcn_ballot_w64
#define __builtin_hcu_mbcnt_lo __builtin_amdgcn_mbcnt_lo
#define __builtin_hcu_mbcnt_hi __builtin_amdgcn_mbcnt_hi
#define __builtin_hcu_ds_bpermute __builtin_amdgcn_ds_bpermute
#define __builtin_hcu_ds_permute __builtin_amdgcn_ds_permute
#define __builtin_hcu_ds_swizzle __builtin_amdgcn_ds_swizzle
#define __builtin_hcu_mov_dpp __builtin_amdgcn_mov_dpp
#define __builtin_hcu_update_dpp __builtin_amdgcn_update_dpp
#define __builtin_hcu_perm __builtin_amdgcn_perm
#define __builtin_hcu_rcpf __builtin_amdgcn_rcpf
#define __builtin_hcu_rsqf __builtin_amdgcn_rsqf
#define __builtin_hcu_sqrtf __builtin_amdgcn_sqrtf
#define __builtin_hcu_exp2f __builtin_amdgcn_exp2f
#define __builtin_hcu_atomic_inc32 __builtin_amdgcn_atomic_inc32
#define __builtin_hcu_atomic_dec32 __builtin_amdgcn_atomic_dec32
#define __builtin_hcu_global_atomic_fadd_f32 __builtin_amdgcn_global_atomic_fadd_f32
#define __builtin_hcu_global_atomic_fadd_f64 __builtin_amdgcn_global_atomic_fadd_f64
#define __builtin_hcu_workitem_id_x __builtin_amdgcn_workitem_id_x
#define __builtin_hcu_workitem_id_y __builtin_amdgcn_workitem_id_y
#define __builtin_hcu_workitem_id_z __builtin_amdgcn_workitem_id_z
#define __builtin_hcu_workgroup_id_x __builtin_amdgcn_workgroup_id_x
#define __builtin_hcu_workgroup_id_y __builtin_amdgcn_workgroup_id_y
#define __builtin_hcu_workgroup_id_z __builtin_amdgcn_workgroup_id_z
