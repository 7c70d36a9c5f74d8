#pragma once

#include "analysis/frontend/evaluate/memory/Value.h"

namespace dcu {

/// `unknown`, which stands for `known` or a part of it, may also point to any variable that a
/// pointer in `known` does. A store through it then still reaches them.
Value withTargetsOf(const Value &known, Value unknown);

} // namespace dcu
