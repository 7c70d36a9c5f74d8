// libcu++: the standard library under `cuda::std`, atomics, barriers and asynchronous copies.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <complex>
#include <functional>
#include <tuple>

namespace cuda {

enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread
};

#define __DCU_ATOMIC_METHOD(Result, name)                                                          \
  template <class... Arguments> __DCU_HD Result name(Arguments &&...) const
template <class T, thread_scope = thread_scope_system> struct atomic {
  T value;
  atomic() = default;
  __DCU_HD atomic(const T &);
  __DCU_HD operator T() const;
  __DCU_HD T operator++(int);
  __DCU_HD T operator+=(T);
  __DCU_ATOMIC_METHOD(T, load);
  __DCU_ATOMIC_METHOD(void, store);
  __DCU_ATOMIC_METHOD(T, exchange);
  __DCU_ATOMIC_METHOD(T, fetch_add);
  __DCU_ATOMIC_METHOD(T, fetch_sub);
  __DCU_ATOMIC_METHOD(T, fetch_and);
  __DCU_ATOMIC_METHOD(T, fetch_or);
  __DCU_ATOMIC_METHOD(T, fetch_min);
  __DCU_ATOMIC_METHOD(T, fetch_max);
  __DCU_ATOMIC_METHOD(bool, compare_exchange_weak);
  __DCU_ATOMIC_METHOD(bool, compare_exchange_strong);
};
template <class T, thread_scope Scope = thread_scope_system> using atomic_ref = atomic<T, Scope>;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;

template <thread_scope> struct barrier {
  struct arrival_token {};
  __device__ arrival_token arrive();
  __device__ void wait(arrival_token &&) const;
  __device__ void arrive_and_wait();
  __device__ void arrive_and_drop();
  __device__ friend void init(barrier *, ptrdiff_t) {}
};

enum class pipeline_role { producer, consumer };
template <thread_scope, unsigned char Stages> struct pipeline_shared_state {};
template <thread_scope> struct pipeline {
  __device__ void producer_acquire();
  __device__ void producer_commit();
  __device__ void consumer_wait();
  __device__ void consumer_release();
};
__device__ pipeline<thread_scope_thread> make_pipeline();
template <class Group, class... Arguments>
__device__ pipeline<thread_scope_block> make_pipeline(const Group &, Arguments...);
template <unsigned char Prior>
__device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &);
template <size_t Alignment> struct aligned_size_t {
  size_t value;
  __DCU_HD constexpr explicit aligned_size_t(size_t bytes) : value(bytes) {}
  __DCU_HD constexpr operator size_t() const { return value; }
};
template <class... Arguments> __device__ void memcpy_async(Arguments &&...);
template <class A, class B> __DCU_HD constexpr auto ceil_div(A a, B b) { return (a + b - 1) / b; }

namespace std {
using namespace ::std;
template <class T> using atomic = ::cuda::atomic<T>;
} // namespace std

} // namespace cuda

__device__ void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0);
__device__ void __pipeline_commit();
__device__ void __pipeline_wait_prior(size_t stages);
