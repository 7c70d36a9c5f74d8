#pragma once

// Faults that need no thread to go wrong, only a size that is large enough.

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// Those of `inputs` that count data: no flag, block side, or property of the device.
ExprSet sizesAmong(const Launch &launch, ExprSet inputs);

/// `start` with one value for all of `sizes` that the host lets grow: the least for which `fails`
/// holds and `accepted` does too. `fails` must be about inputs only, and hold for any larger value.
std::optional<Scenario> smallestFailing(Solver &solver, const Scenario &start, ExprSet sizes,
                                        Expr accepted, Expr fails);

/// `value <= most` in the names of the code around `launch`; empty if there are none for it.
std::string atMostText(const Launch &launch, Expr value, int64_t most);

} // namespace dcu
