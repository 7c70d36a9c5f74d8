// What stands in for a builtin that only a vendor's compiler has, such as `__builtin_hcu_*`.
#pragma once

namespace __dcu {
struct AnyValue {
  template <class T> __host__ __device__ operator T() const;
};
} // namespace __dcu

template <class... Arguments> __host__ __device__ __dcu::AnyValue __dcuVendorBuiltin(Arguments...);
