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
void checkUnportableCode(CheckContext &context);
void checkShuffleDivergence(CheckContext &context);
void checkGlobalRace(CheckContext &context);
void checkStreamRace(CheckContext &context);
void checkUninitializedRead(CheckContext &context);
void checkUseAfterFree(CheckContext &context);
void checkResourceLeak(CheckContext &context);
void checkMisalignedAccess(CheckContext &context);
void checkBankConflict(CheckContext &context);
void checkLowOccupancy(CheckContext &context);
void checkUncheckedLaunch(CheckContext &context);

} // namespace dcu
