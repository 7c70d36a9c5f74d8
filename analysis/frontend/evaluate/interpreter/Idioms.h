#pragma once

// Plain arithmetic that programs spell in a faster way, where no proof would see it.

#include "analysis/model/Expr.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace dcu {

struct Quotient {
  Expr dividend;
  Expr divisor;
};

/// `(mulhi(n, m) + n) >> bits` is `n / d` for the `m` and `bits` that Granlund and Montgomery
/// derive from `d`, which is how libraries divide quickly by a size.
std::optional<Quotient> quotientByShift(Expr sum, Expr bits);

/// `n % d`, if `multiple` is `n / d * d` for a `d` that is no constant.
std::optional<Expr> remainderAfter(Expr dividend, Expr multiple);

/// If `value` ends `x |= x >> 1; x |= x >> 2; ...` for all its `bits`: one less than the first
/// power of two above `x`. `shifted` is what `>>` does in its type.
std::optional<Expr> smearedDown(Expr value, unsigned bits,
                                llvm::function_ref<Expr(Expr, unsigned)> shifted);

} // namespace dcu
