// A kernel's real numbers are not followed, but the integers on either side of one are. That ties
// `(int)y` to the tests of `y` before it, as an interpolation needs.
#pragma once

#include "analysis/frontend/evaluate/memory/Value.h"

#include "clang/AST/OperationKinds.h"

namespace dcu {

/// The real that is exactly `integer`.
const Rounded *wholeReal(Expr integer);

/// `real`, with unknown neighbours if it had none.
Value withNeighbours(Value real);

/// Empty unless one of the two is whole.
std::optional<Expr> compareReals(clang::BinaryOperatorKind op, const Rounded &left,
                                 const Rounded &right);

/// Null unless both are whole, and `op` adds or subtracts.
const Rounded *combineReals(clang::BinaryOperatorKind op, const Rounded &left,
                            const Rounded &right);

/// `fmin` or `fmax`, which prefer a number to a NaN.
const Rounded *extremeOf(bool isLeast, const Rounded &left, const Rounded &right);

/// What a conversion gives. A GPU makes 0 of a NaN.
Expr truncated(const Rounded &real);

} // namespace dcu
