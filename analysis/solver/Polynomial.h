#pragma once

// Expressions read as polynomials, whose variables are the symbols and all other operations.

#include "analysis/model/ExprWalk.h"

namespace dcu {

/// The factors of the terms of `sum`.
ExprSet variablesOf(Expr sum);

/// What is left of `sum`, multiplied out, without its constant and the terms that have one of
/// `traits`.
Expr withoutTermsOf(Expr sum, Traits traits);

/// The quotient of long division. What does not divide is left out.
Expr polynomialQuotient(Expr dividend, Expr divisor);

/// The greatest common divisor of the coefficients and the constant; 0 for the constant 0.
int64_t contentOf(Expr sum);

/// The simplest `p` for which `p >= 0` says the same as `sum >= 0` over the integers.
Expr tightened(Expr sum);

} // namespace dcu
