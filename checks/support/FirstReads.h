#pragma once

#include "analysis/model/KernelRun.h"

namespace dcu {

inline bool reads(const Access &access) { return !access.isWrite || access.accumulates; }

/// Whether it is either half of an update such as `x[i] += y`.
bool isInUpdate(const KernelRun &run, const Access &access);

/// Whether `write` may come before `read`, in its own thread or in another.
bool mayPrecede(const KernelRun &run, const Access &write, const Access &read,
                bool isFirstRound = true);

/// Who makes `read`; false if a test that cannot be read may be there to skip it, as `beta != 0`
/// is. A bound on the thread's index is not, and what a thread tests before it adds only says which
/// threads count.
Expr guardOfFirstRead(const Access &read, bool isUpdate);

} // namespace dcu
