#pragma once

#include <compare>
#include <cstdint>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

/// Stands for the calls of a function that could not be inlined, as a recursive one cannot.
struct AnyCall {
  const clang::FunctionDecl *definition = nullptr;
  /// A bit for each pointer parameter that is given the address of one whole object.
  uint64_t wholeObjects = 0;

  auto operator<=>(const AnyCall &) const = default;
};

} // namespace dcu
