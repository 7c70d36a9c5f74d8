#pragma once

#include "analysis/model/Expr.h"

namespace dcu {

/// `path` with a bounded number of conjuncts, so that a long run of tests costs linear time. Bounds
/// that others imply are dropped, and then one unknown stands for the older tests.
Expr shortened(Expr path);
/// The same for all of `conditions`, which spares the arena their long form.
Expr shortened(llvm::ArrayRef<Expr> conditions);

/// A short condition that holds on `path` and not on `other`, given that one of them holds.
Expr distinguishing(Expr path, Expr other);

/// `path || other`. An unknown stands for a part that has grown too large.
Expr unionOf(Expr path, Expr other);

} // namespace dcu
