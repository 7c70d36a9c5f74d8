#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

// One function for each file of this folder. `Catalog.cpp` gives them their names.
void checkBounds(CheckContext &context);
void checkGridFloorDivision(CheckContext &context);
void checkIncompleteGrid(CheckContext &context);
void checkBlockSizeWavefront(CheckContext &context);
void checkAsyncTiming(CheckContext &context);
void checkDivergentBranch(CheckContext &context);
void checkWarpSizeAssumption(CheckContext &context);
void checkLaunchBounds(CheckContext &context);
void checkLaunchLimits(CheckContext &context);
void checkBarrierDivergence(CheckContext &context);
void checkSharedRace(CheckContext &context);
void checkIndexOverflow(CheckContext &context);
void checkUncoalescedAccess(CheckContext &context);
void checkMemcpyMisuse(CheckContext &context);
void checkHostDevicePointer(CheckContext &context);
void checkUncheckedLaunch(CheckContext &context);

} // namespace dcu
