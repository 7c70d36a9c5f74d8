#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace dcu {

/// What a buffer's elements consist of: a `float4` is four reals of four bytes.
struct NumberType {
  enum class Kind { Mixed, Signed, Unsigned, Real, BrainFloat };

  /// `Mixed` elements are taken as bytes.
  Kind kind = Kind::Mixed;
  int64_t bytes = 1;

  bool operator==(const NumberType &) const = default;
  bool isReal() const { return kind == Kind::Real || kind == Kind::BrainFloat; }

  long double read(const void *at) const;
  /// An integer is rounded toward zero, and wraps.
  void write(long double value, void *at) const;
};

} // namespace dcu
