#include "checks/Catalog.h"

#include "checks/Checks.h"

namespace dcu {

llvm::ArrayRef<CheckInfo> checkCatalog() {
  static const CheckInfo Catalog[] = {
      {"missing-bounds-check", checkBounds},
      {"out-of-bounds", checkBounds},
      {"grid-floor-division", checkGridFloorDivision},
      {"block-size-wavefront", checkBlockSizeWavefront},
      {"async-timing", checkAsyncTiming},
      {"divergent-branch", checkDivergentBranch},
      {"warp-size-assumption", checkWarpSizeAssumption},
      {"launch-bounds", checkLaunchBounds},
      {"launch-limits", checkLaunchLimits},
      {"barrier-divergence", checkBarrierDivergence},
      {"shared-race", checkSharedRace},
      {"index-overflow", checkIndexOverflow},
      {"uncoalesced-access", checkUncoalescedAccess},
      {"memcpy-misuse", checkMemcpyMisuse},
      {"host-device-pointer", checkHostDevicePointer},
      {"unchecked-launch", checkUncheckedLaunch},
  };
  return Catalog;
}

} // namespace dcu
