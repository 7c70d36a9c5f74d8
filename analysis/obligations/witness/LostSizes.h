#pragma once

#include "analysis/model/ExprWalk.h"
#include "analysis/model/Launch.h"

namespace dcu {

/// `n` of a symbol that is called `n`, `config->n` or `config->n[1]`.
llvm::StringRef fieldOf(Expr symbol);

/// The fields in `expr`, which need not exist, that the evaluation lost track of.
ExprSet lostIn(Expr expr);

/// `other` with the lost sizes of `known` in place of those that are written alike.
Expr inTermsOf(Expr known, Expr other);

/// A copy of a launch whose shape is computed from fields that the evaluation lost track of, or
/// from other sizes that cannot be read, with inputs in their place. Its run has no branches.
/// Null if the shape has no such size and none that a check out of view looks at, or if the host
/// may have checked that one is round.
///
/// The sizes may be round numbers all the same. So a check may use the copy only where the code
/// itself expects others: it rounds the grid up, or the kernel guards its index.
const Launch *withLostSizesAsInputs(const Launch &launch);

/// A copy of a launch with inputs in place of all that cannot be read of its shape and its integer
/// arguments; null if all can. It tells no more than having no launch does, so a check may use it
/// only for what it would say of a stand-in. Its run has no branches.
const Launch *withUnknownsAsInputs(const Launch &launch);

} // namespace dcu
