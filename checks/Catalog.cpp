#include "checks/Catalog.h"

#include "checks/Checks.h"

namespace dcu {

llvm::ArrayRef<CheckInfo> checkCatalog() {
  using enum Effect;
  static const CheckInfo Catalog[] = {
      {"missing-bounds-check", checkBounds, WrongResults, /*statesRequirements=*/true},
      {"out-of-bounds", checkBounds},
      {"grid-floor-division", checkGridFloorDivision, WrongResults, /*statesRequirements=*/true},
      {"incomplete-grid", checkIncompleteGrid},
      {"block-size-wavefront", checkBlockSizeWavefront, Slow},
      {"async-timing", checkAsyncTiming},
      {"divergent-branch", checkDivergentBranch, Slow},
      {"warp-size-assumption", checkWarpSizeAssumption},
      {"unportable-code", checkUnportableCode, WillNotCompile},
      {"launch-bounds", checkLaunchBounds, FailsToLaunch},
      {"launch-limits", checkLaunchLimits, FailsToLaunch, /*statesRequirements=*/true},
      {"barrier-divergence", checkBarrierDivergence},
      {"shuffle-divergence", checkShuffleDivergence},
      {"shared-race", checkSharedRace},
      {"global-race", checkGlobalRace},
      {"stream-race", checkStreamRace},
      {"uninitialized-read", checkUninitializedRead},
      {"use-after-free", checkUseAfterFree},
      {"resource-leak", checkResourceLeak},
      {"index-overflow", checkIndexOverflow, WrongResults, /*statesRequirements=*/true},
      {"misaligned-access", checkMisalignedAccess},
      {"uncoalesced-access", checkUncoalescedAccess, Slow},
      {"bank-conflict", checkBankConflict, Slow},
      {"low-occupancy", checkLowOccupancy, Slow},
      {"memcpy-misuse", checkMemcpyMisuse},
      {"host-device-pointer", checkHostDevicePointer},
      {"unchecked-launch", checkUncheckedLaunch, FailsToLaunch},
  };
  return Catalog;
}

const CheckInfo *checkNamed(llvm::StringRef name) {
  const llvm::ArrayRef<CheckInfo> checks = checkCatalog();
  const auto *check = std::ranges::find(checks, name, &CheckInfo::name);
  return check == checks.end() ? nullptr : check;
}

} // namespace dcu
