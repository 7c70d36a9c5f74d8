#pragma once

// The parts of an access's guard that look at the program's data, integer or real.

#include "analysis/model/ExprWalk.h"
#include "analysis/model/KernelRun.h"

namespace dcu {

bool hasLoadFrom(const ExprSet &unknowns, const Buffer &buffer);

/// Whether `value` comes from the same place in the source as one of `others`, as in another round
/// of a loop.
bool isLoadedAtSamePlace(Expr value, const ExprSet &others);

/// Whether `test` looks at data, and at no index.
bool testsOnlyData(Expr test);
Expr withoutTestsOfData(Expr guard);
/// Who makes `access`, if its tests of data pass.
Expr guardOf(const Access &access);
ExprSet unreadableTestsOf(const Access &access);

} // namespace dcu
