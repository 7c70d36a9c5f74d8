#include "checks/Catalog.h"

#include "checks/Checks.h"

namespace dcu {

llvm::ArrayRef<CheckInfo> checkCatalog() {
  static const CheckInfo Catalog[] = {
      {"missing-bounds-check", checkBounds, /*statesRequirements=*/true},
      {"out-of-bounds", checkBounds},
      {"grid-floor-division", checkGridFloorDivision, /*statesRequirements=*/true},
      {"incomplete-grid", checkIncompleteGrid},
      {"block-size-wavefront", checkBlockSizeWavefront},
      {"async-timing", checkAsyncTiming},
      {"divergent-branch", checkDivergentBranch},
      {"warp-size-assumption", checkWarpSizeAssumption},
      {"launch-bounds", checkLaunchBounds},
      {"launch-limits", checkLaunchLimits, /*statesRequirements=*/true},
      {"barrier-divergence", checkBarrierDivergence},
      {"shared-race", checkSharedRace},
      {"index-overflow", checkIndexOverflow, /*statesRequirements=*/true},
      {"uncoalesced-access", checkUncoalescedAccess},
      {"memcpy-misuse", checkMemcpyMisuse},
      {"host-device-pointer", checkHostDevicePointer},
      {"unchecked-launch", checkUncheckedLaunch},
  };
  return Catalog;
}

} // namespace dcu
