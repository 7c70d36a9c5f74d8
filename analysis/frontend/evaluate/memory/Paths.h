#pragma once

#include "analysis/model/Expr.h"

namespace dcu {

/// `path` with a bounded number of conjuncts, so that a long run of tests costs linear time. Bounds
/// that others imply are dropped, and then one unknown stands for the older tests.
Expr shortened(Expr path);

/// A short condition that holds on `path` and not on `other`, given that one of them holds.
Expr distinguishing(Expr path, Expr other);

} // namespace dcu
