#pragma once

#include "analysis/model/Expr.h"

namespace dcu {

/// True if `condition` cannot hold even when its products, quotients and remainders are taken as
/// separate integers, tied only by linear facts. This proves guards such as `x < w && y < h` over
/// `y*1920 + x` at once, where ranges alone would have to walk along the border.
bool isLinearlyImpossible(Expr condition);

} // namespace dcu
