// Half precision and bfloat16 under their reserved names. These are slow to parse and so are
// precompiled; the names that a program might use for its own come with half.h and bfloat16.h.
#pragma once

#include <dcu/small_float.h>

__DCU_SMALL_TYPES(__half, __half2, _Float16);
__DCU_SMALL_FUNCTIONS(__half, __half2);
__DCU_SMALL_CONVERSIONS(__half, __half2, half);

__DCU_SMALL_TYPES(__hip_bfloat16, __hip_bfloat162, __bf16);
__DCU_SMALL_FUNCTIONS(__hip_bfloat16, __hip_bfloat162);
__DCU_SMALL_CONVERSIONS(__hip_bfloat16, __hip_bfloat162, bfloat16);

namespace __dcu {
template <class Small, class Number>
using IfMixed = typename std::enable_if<(std::is_same<Small, __half>::value ||
                                         std::is_same<Small, __hip_bfloat16>::value) &&
                                            std::is_arithmetic<Number>::value,
                                        int>::type;
} // namespace __dcu

// Either operand could be converted to the other's type. These settle on the wider.
#define __DCU_MIXED_OPERATOR(op)                                                                   \
  template <class A, class B, __dcu::IfMixed<A, B> = 0> __DCU_HD auto operator op(A a, B b) {      \
    return float(a) op b;                                                                          \
  }                                                                                                \
  template <class A, class B, __dcu::IfMixed<B, A> = 0> __DCU_HD auto operator op(A a, B b) {      \
    return a op float(b);                                                                          \
  }                                                                                                \
  static_assert(true, "")
__DCU_MIXED_OPERATOR(+);
__DCU_MIXED_OPERATOR(-);
__DCU_MIXED_OPERATOR(*);
__DCU_MIXED_OPERATOR(/);
__DCU_MIXED_OPERATOR(==);
__DCU_MIXED_OPERATOR(!=);
__DCU_MIXED_OPERATOR(<);
__DCU_MIXED_OPERATOR(<=);
__DCU_MIXED_OPERATOR(>);
__DCU_MIXED_OPERATOR(>=);
