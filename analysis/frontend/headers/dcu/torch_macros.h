// PyTorch's checks and type dispatch.
#pragma once

namespace c10 {
/// Where a failed check ends up. Its message is not compiled.
[[noreturn]] __DCU_HD void __checkFailed();
} // namespace c10

#define TORCH_CHECK(condition, ...)                                                                \
  if (!(condition)) {                                                                              \
    ::c10::__checkFailed();                                                                        \
  }
#define TORCH_CHECK_INDEX(...) TORCH_CHECK(__VA_ARGS__)
#define TORCH_CHECK_VALUE(...) TORCH_CHECK(__VA_ARGS__)
#define TORCH_CHECK_TYPE(...) TORCH_CHECK(__VA_ARGS__)
#define TORCH_CHECK_NOT_IMPLEMENTED(...) TORCH_CHECK(__VA_ARGS__)
#define TORCH_INTERNAL_ASSERT(...) TORCH_CHECK(__VA_ARGS__)
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY(...) TORCH_CHECK(__VA_ARGS__)
#define STD_TORCH_CHECK(...) TORCH_CHECK(__VA_ARGS__)
#define AT_CHECK(...) TORCH_CHECK(__VA_ARGS__)
#define AT_ASSERT(...) TORCH_CHECK(__VA_ARGS__)
#define AT_ASSERTM(...) TORCH_CHECK(__VA_ARGS__)
#define CUDA_KERNEL_ASSERT(...) TORCH_CHECK(__VA_ARGS__)
#define TORCH_CHECK_EQ(a, b)                                                                       \
  if (!((a) == (b)))                                                                               \
  ::c10::__checkFailed(), std::cerr
#define TORCH_CHECK_NE(a, b)                                                                       \
  if (!((a) != (b)))                                                                               \
  ::c10::__checkFailed(), std::cerr
#define TORCH_CHECK_LT(a, b)                                                                       \
  if (!((a) < (b)))                                                                                \
  ::c10::__checkFailed(), std::cerr
#define TORCH_CHECK_LE(a, b)                                                                       \
  if (!((a) <= (b)))                                                                               \
  ::c10::__checkFailed(), std::cerr
#define TORCH_CHECK_GT(a, b)                                                                       \
  if (!((a) > (b)))                                                                                \
  ::c10::__checkFailed(), std::cerr
#define TORCH_CHECK_GE(a, b)                                                                       \
  if (!((a) >= (b)))                                                                               \
  ::c10::__checkFailed(), std::cerr
#define AT_ERROR(...) ::c10::__checkFailed()
#define C10_THROW_ERROR(...) ::c10::__checkFailed()
#define TORCH_WARN(...) (void)0
#define TORCH_WARN_ONCE(...) (void)0
#define C10_CUDA_CHECK(status)                                                                     \
  do {                                                                                             \
    TORCH_CHECK((status) == 0)                                                                     \
  } while (0)
#define C10_HIP_CHECK(...) C10_CUDA_CHECK((__VA_ARGS__))
#define AT_CUDA_CHECK(...) C10_CUDA_CHECK((__VA_ARGS__))
#define THCudaCheck(...) C10_CUDA_CHECK((__VA_ARGS__))
#define TORCH_CUDABLAS_CHECK(...) C10_CUDA_CHECK((__VA_ARGS__))
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define C10_HIP_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(hipGetLastError())

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 4
#define TORCH_API
#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_ALWAYS_INLINE inline
#define C10_RESTRICT __restrict__
#define C10_UNUSED
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE warpSize
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads)

#define __DCU_PASTE_NOW(a, b) a##b
#define __DCU_PASTE(a, b) __DCU_PASTE_NOW(a, b)
#define C10_CONCATENATE(a, b) __DCU_PASTE(a, b)
#define C10_STRINGIZE_IMPL(text) #text
#define C10_STRINGIZE(text) C10_STRINGIZE_IMPL(text)
#define C10_ANONYMOUS_VARIABLE(name) __DCU_PASTE(name, __COUNTER__)
#define PYBIND11_MODULE(name, module)                                                              \
  static void __DCU_PASTE(__register, __COUNTER__)(::torch::Library & module)
#define TORCH_LIBRARY(name, library) PYBIND11_MODULE(name, library)
#define TORCH_LIBRARY_FRAGMENT(name, library) PYBIND11_MODULE(name, library)
#define TORCH_LIBRARY_IMPL(name, key, library) PYBIND11_MODULE(name, library)
#define TORCH_FN(function) (function)
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

// A dispatch compiles its body for one type: the others index alike, and would only cost time.
#define __DCU_DISPATCH(alias, T, type, ...)                                                        \
  [&] {                                                                                            \
    (void)(type);                                                                                  \
    using alias = T;                                                                               \
    return __VA_ARGS__();                                                                          \
  }()
#define AT_DISPATCH_FLOATING_TYPES(type, name, ...)                                                \
  __DCU_DISPATCH(scalar_t, float, type, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(a, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(a, b, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(a, b, c, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND4(a, b, c, d, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(type, name, ...) __DCU_DISPATCH(scalar_t, float, type, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(a, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(a, b, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(a, b, c, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...) __DCU_DISPATCH(scalar_t, int, type, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(a, ...) AT_DISPATCH_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(type, name, ...)                                    \
  __DCU_DISPATCH(scalar_t, float, type, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(a, ...)                                        \
  AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(a, b, ...)                                     \
  AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(type, name, ...)                                         \
  __DCU_DISPATCH(scalar_t, float, type, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(a, ...) AT_DISPATCH_ALL_TYPES_AND_COMPLEX(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(a, b, ...)                                          \
  AT_DISPATCH_ALL_TYPES_AND_COMPLEX(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(a, b, c, ...)                                       \
  AT_DISPATCH_ALL_TYPES_AND_COMPLEX(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(a, b, c, d, ...)                                    \
  AT_DISPATCH_ALL_TYPES_AND_COMPLEX(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(type, name, ...)                                        \
  __DCU_DISPATCH(scalar_t, ::c10::Half, type, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...) __DCU_DISPATCH(index_t, int64_t, type, __VA_ARGS__)

namespace c10 {
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType {
  typedef float type;
};
template <> struct ScalarTypeToCPPType<kByte> {
  typedef uint8_t type;
};
template <> struct ScalarTypeToCPPType<kChar> {
  typedef int8_t type;
};
template <> struct ScalarTypeToCPPType<kShort> {
  typedef int16_t type;
};
template <> struct ScalarTypeToCPPType<kInt> {
  typedef int type;
};
template <> struct ScalarTypeToCPPType<kLong> {
  typedef int64_t type;
};
template <> struct ScalarTypeToCPPType<kHalf> {
  typedef Half type;
};
template <> struct ScalarTypeToCPPType<kDouble> {
  typedef double type;
};
template <> struct ScalarTypeToCPPType<kBool> {
  typedef bool type;
};
template <> struct ScalarTypeToCPPType<kBFloat16> {
  typedef BFloat16 type;
};
template <ScalarType Kind> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Kind>::type;
} // namespace impl
} // namespace c10

#define AT_DISPATCH_SWITCH(type, name, ...)                                                        \
  [&] {                                                                                            \
    switch (::c10::ScalarType(type)) { __VA_ARGS__ default : ::c10::__checkFailed(); }             \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(kind, alias, ...)                                          \
  case kind: {                                                                                     \
    using alias = typename ::c10::impl::ScalarTypeToCPPType<kind>::type;                           \
    return __VA_ARGS__();                                                                          \
  }
#define AT_DISPATCH_CASE(kind, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(kind, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
