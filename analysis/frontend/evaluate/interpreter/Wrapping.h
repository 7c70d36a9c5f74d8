#pragma once

// Where the machine's integers differ from the model's. An unsigned value that has wrapped is held
// as a negative one, and a value of 64 bits has the range of `WidestReasoned`.

#include "analysis/model/Expr.h"

#include "clang/AST/OperationKinds.h"

namespace dcu {

Expr asUnsigned(Expr value, unsigned bits);
/// A constant as a type of `bits` holds it. One that an `int` could hold stays as it is in an
/// `unsigned`.
Expr wrapConstant(Expr value, unsigned bits, bool isUnsigned);
Expr compare(clang::BinaryOperatorKind op, Expr a, Expr b, bool isUnsigned);
/// The same in a type of `bits`, where one side may be a mark such as `~0u`.
Expr compareIn(unsigned bits, bool isUnsigned, clang::BinaryOperatorKind op, Expr a, Expr b);
/// The result of a 64-bit `op`, if it needs bits of `a` that its range leaves out.
std::optional<Expr> ofHighBits(clang::BinaryOperatorKind op, Expr a, Expr b, bool isUnsigned);

/// All 32 bits of it may be in use, as those of a hash are, so that it is negative in an `int`.
bool isBitPattern(Expr value);
/// Sizes are assumed to leave room in 32 bits, but this passes them by the thread index alone.
bool overflowsInBlock(Expr value, bool isUnsigned);
/// Whether a narrow type with these `values` may hold less than all of `value`.
bool isCut(Expr value, unsigned bits, Interval values);

} // namespace dcu
