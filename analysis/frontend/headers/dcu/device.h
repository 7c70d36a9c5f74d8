// What a kernel can call, other than maths: indices, barriers, atomics and wavefront functions.
#pragma once

extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;
constexpr int warpSize = __DCU_WAVEFRONT;

namespace __dcu {
template <class T> struct Identity {
  typedef T Type;
};
template <class A, class B>
using Promoted = typename std::enable_if<std::is_scalar<A>::value && std::is_scalar<B>::value,
                                         decltype(A() * B())>::type;
} // namespace __dcu

// Templates, so that they give way to `std::min` and to a program's own.
template <class A, class B> __DCU_HD constexpr __dcu::Promoted<A, B> min(A a, B b) {
  return b < a ? b : a;
}
template <class A, class B> __DCU_HD constexpr __dcu::Promoted<A, B> max(A a, B b) {
  return a < b ? b : a;
}
template <class = void> __DCU_HD unsigned umin(unsigned a, unsigned b) { return min(a, b); }
template <class = void> __DCU_HD unsigned umax(unsigned a, unsigned b) { return max(a, b); }
template <class = void> __DCU_HD long long llmin(long long a, long long b) { return min(a, b); }
template <class = void> __DCU_HD long long llmax(long long a, long long b) { return max(a, b); }

__device__ void __syncthreads();
__device__ int __syncthreads_count(int predicate);
__device__ int __syncthreads_and(int predicate);
__device__ int __syncthreads_or(int predicate);
__device__ void __syncwarp(unsigned long long mask);
template <class = void> __device__ void __syncwarp() { __syncwarp(~0ull); }
__device__ void __threadfence();
__device__ void __threadfence_block();
__device__ void __threadfence_system();
__device__ void __nanosleep(unsigned nanoseconds);
__device__ __attribute__((__noreturn__)) void __trap();
__device__ void __brkpt();

__device__ unsigned __lane_id();
__device__ unsigned __smid();
__device__ unsigned long long __lanemask_lt();
__device__ unsigned long long __lanemask_gt();
__device__ unsigned long long __lanemask_eq();
__device__ unsigned long long __activemask();
__device__ int __all(int predicate);
__device__ int __any(int predicate);
__device__ unsigned long long __ballot(int predicate);
__device__ unsigned long long __ballot64(int predicate);
__device__ int __all_sync(unsigned long long mask, int predicate);
__device__ int __any_sync(unsigned long long mask, int predicate);
__device__ unsigned long long __ballot_sync(unsigned long long mask, int predicate);

#define __DCU_SHUFFLE(T, name, Lane)                                                               \
  __device__ T name(T value, Lane lane, int width = warpSize);                                     \
  __device__ T name##_sync(unsigned long long mask, T value, Lane lane, int width = warpSize)
#define __DCU_SHUFFLES(T)                                                                          \
  __DCU_SHUFFLE(T, __shfl, int);                                                                   \
  __DCU_SHUFFLE(T, __shfl_up, unsigned);                                                           \
  __DCU_SHUFFLE(T, __shfl_down, unsigned);                                                         \
  __DCU_SHUFFLE(T, __shfl_xor, int)
__DCU_SHUFFLES(int);
__DCU_SHUFFLES(unsigned);
__DCU_SHUFFLES(long);
__DCU_SHUFFLES(unsigned long);
__DCU_SHUFFLES(long long);
__DCU_SHUFFLES(unsigned long long);
__DCU_SHUFFLES(float);
__DCU_SHUFFLES(double);

template <class T> __device__ unsigned long long __match_any(T value);
template <class T> __device__ unsigned long long __match_all(T value, int *predicate);
template <class T> __device__ unsigned long long __match_any_sync(unsigned long long mask, T value);
template <class T>
__device__ unsigned long long __match_all_sync(unsigned long long mask, T value, int *predicate);
template <class T> __device__ T __reduce_add_sync(unsigned long long mask, T value);
template <class T> __device__ T __reduce_min_sync(unsigned long long mask, T value);
template <class T> __device__ T __reduce_max_sync(unsigned long long mask, T value);
template <class T> __device__ T __reduce_and_sync(unsigned long long mask, T value);
template <class T> __device__ T __reduce_or_sync(unsigned long long mask, T value);
template <class T> __device__ T __reduce_xor_sync(unsigned long long mask, T value);

#define __DCU_ATOMIC(T, name)                                                                      \
  __device__ T name(T *address, T value);                                                          \
  __device__ T name##_block(T *address, T value);                                                  \
  __device__ T name##_system(T *address, T value)
#define __DCU_COMPARE_AND_SWAP(T)                                                                  \
  __device__ T atomicCAS(T *address, T expected, T value);                                         \
  __device__ T atomicCAS_block(T *address, T expected, T value);                                   \
  __device__ T atomicCAS_system(T *address, T expected, T value)
#define __DCU_ATOMICS(T)                                                                           \
  __DCU_ATOMIC(T, atomicAdd);                                                                      \
  __DCU_ATOMIC(T, atomicSub);                                                                      \
  __DCU_ATOMIC(T, atomicExch);                                                                     \
  __DCU_ATOMIC(T, atomicMin);                                                                      \
  __DCU_ATOMIC(T, atomicMax);                                                                      \
  __DCU_COMPARE_AND_SWAP(T)
#define __DCU_INTEGER_ATOMICS(T)                                                                   \
  __DCU_ATOMICS(T);                                                                                \
  __DCU_ATOMIC(T, atomicAnd);                                                                      \
  __DCU_ATOMIC(T, atomicOr);                                                                       \
  __DCU_ATOMIC(T, atomicXor)
__DCU_INTEGER_ATOMICS(int);
__DCU_INTEGER_ATOMICS(unsigned);
__DCU_INTEGER_ATOMICS(unsigned long);
__DCU_INTEGER_ATOMICS(long long);
__DCU_INTEGER_ATOMICS(unsigned long long);
__DCU_ATOMICS(float);
__DCU_ATOMICS(double);
__DCU_ATOMIC(unsigned, atomicInc);
__DCU_ATOMIC(unsigned, atomicDec);
__DCU_COMPARE_AND_SWAP(unsigned short);
__device__ void atomicAddNoRet(float *address, float value);
__device__ float unsafeAtomicAdd(float *address, float value);
__device__ double unsafeAtomicAdd(double *address, double value);
__device__ float safeAtomicAdd(float *address, float value);
__device__ double safeAtomicAdd(double *address, double value);

// Cache hints change nothing that is checked, so they are plain loads and stores. The empty pack
// makes them give way to a program's own template.
#define __DCU_LOAD(name)                                                                           \
  template <class T, class... None> __device__ T name(const T *address, None...) {                 \
    return *address;                                                                               \
  }                                                                                                \
  static_assert(true, "")
__DCU_LOAD(__ldg);
__DCU_LOAD(__ldca);
__DCU_LOAD(__ldcg);
__DCU_LOAD(__ldcs);
__DCU_LOAD(__ldcv);
__DCU_LOAD(__ldlu);
#define __DCU_STORE(name)                                                                          \
  template <class T, class... None>                                                                \
  __device__ void name(T *address, typename __dcu::Identity<T>::Type value, None...) {             \
    *address = value;                                                                              \
  }                                                                                                \
  static_assert(true, "")
__DCU_STORE(__stwb);
__DCU_STORE(__stcg);
__DCU_STORE(__stcs);
__DCU_STORE(__stwt);
__device__ size_t __cvta_generic_to_shared(const void *address);
__device__ size_t __cvta_generic_to_global(const void *address);
__device__ unsigned __isShared(const void *address);
__device__ unsigned __isGlobal(const void *address);

template <class = void> __device__ int __mul24(int a, int b) { return a * b; }
template <class = void> __device__ unsigned __umul24(unsigned a, unsigned b) { return a * b; }
__device__ int __mulhi(int, int);
__device__ unsigned __umulhi(unsigned, unsigned);
__device__ long long __mul64hi(long long, long long);
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long);
__device__ int __popc(unsigned);
__device__ int __popcll(unsigned long long);
__device__ int __clz(int);
__device__ int __clzll(long long);
__device__ int __ffs(int);
__device__ int __ffsll(long long);
__device__ unsigned __fns(unsigned mask, unsigned base, int offset);
__device__ unsigned __brev(unsigned);
__device__ unsigned long long __brevll(unsigned long long);
__device__ unsigned __byte_perm(unsigned, unsigned, unsigned selector);
__device__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
__device__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
__device__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
__device__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);
__device__ unsigned __bitextract_u32(unsigned value, unsigned offset, unsigned width);
__device__ unsigned __bitinsert_u32(unsigned into, unsigned bits, unsigned offset, unsigned width);
__device__ int __hadd(int, int);
__device__ int __rhadd(int, int);
__device__ unsigned __uhadd(unsigned, unsigned);
__device__ unsigned __urhadd(unsigned, unsigned);
__device__ unsigned __sad(int, int, unsigned);
__device__ unsigned __usad(unsigned, unsigned, unsigned);
__device__ int __dp4a(int, int, int);
__device__ unsigned __dp4a(unsigned, unsigned, unsigned);
__device__ int __dp4a(char4, char4, int);
__device__ int __dp2a_lo(int, int, int);
__device__ int __dp2a_hi(int, int, int);

// Arithmetic on the halves or the bytes of a word. HIP has none and ports bring their own, which
// these templates give way to.
#define __DCU_PACKED(name)                                                                         \
  template <class = void> __device__ unsigned name##2(unsigned, unsigned);                         \
  template <class = void> __device__ unsigned name##4(unsigned, unsigned)
__DCU_PACKED(__vabsdiffs);
__DCU_PACKED(__vabsdiffu);
__DCU_PACKED(__vadd);
__DCU_PACKED(__vaddss);
__DCU_PACKED(__vaddus);
__DCU_PACKED(__vavgs);
__DCU_PACKED(__vavgu);
__DCU_PACKED(__vcmpeq);
__DCU_PACKED(__vcmpne);
__DCU_PACKED(__vcmpges);
__DCU_PACKED(__vcmpgeu);
__DCU_PACKED(__vcmpgts);
__DCU_PACKED(__vcmpgtu);
__DCU_PACKED(__vcmples);
__DCU_PACKED(__vcmpleu);
__DCU_PACKED(__vcmplts);
__DCU_PACKED(__vcmpltu);
__DCU_PACKED(__vmaxs);
__DCU_PACKED(__vmaxu);
__DCU_PACKED(__vmins);
__DCU_PACKED(__vminu);
__DCU_PACKED(__vsads);
__DCU_PACKED(__vsadu);
__DCU_PACKED(__vseteq);
__DCU_PACKED(__vsetne);
__DCU_PACKED(__vsub);
__DCU_PACKED(__vsubss);
__DCU_PACKED(__vsubus);
