#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

// One function for each file of this folder. `Catalog.cpp` gives them their names.
void checkBounds(CheckContext &context);
void checkGridFloorDivision(CheckContext &context);
void checkBlockSizeWavefront(CheckContext &context);
void checkAsyncTiming(CheckContext &context);
void checkDivergentBranch(CheckContext &context);

} // namespace dcu
