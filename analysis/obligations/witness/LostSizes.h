#pragma once

#include "analysis/model/Launch.h"

namespace dcu {

/// A copy of a launch whose grid is computed from fields that the evaluation lost track of, with
/// inputs in their place. Its run has only accesses and remainders. Null if the grid has no such
/// field, or if the host may have checked that one is round.
///
/// The fields may hold round numbers all the same. So a check may use the copy only where the code
/// itself expects others: it rounds the grid up, or the kernel guards its index.
const Launch *withLostSizesAsInputs(const Launch &launch);

} // namespace dcu
