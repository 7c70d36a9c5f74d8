#include "checks/Catalog.h"

#include "checks/Checks.h"

namespace dcu {

llvm::ArrayRef<CheckInfo> checkCatalog() {
  static const CheckInfo Catalog[] = {
      {"missing-bounds-check", "a thread index passes the end of a buffer, with no guard",
       checkBounds},
      {"out-of-bounds", "a guard is not enough, or an index leaves a fixed-size array",
       checkBounds},
      {"grid-floor-division", "a grid is rounded down, so the last elements are not processed",
       checkGridFloorDivision},
      {"block-size-wavefront", "a block is not a whole number of wavefronts",
       checkBlockSizeWavefront},
      {"async-timing", "a timer stops before the device work that it measures has ended",
       checkAsyncTiming},
      {"divergent-branch", "a branch sends the lanes of one wavefront different ways",
       checkDivergentBranch},
      {"warp-size-assumption", "logic for 32 lanes runs on a wavefront of 64",
       checkWarpSizeAssumption},
      {"launch-bounds", "a block is larger than its kernel was compiled for", checkLaunchBounds},
      {"launch-limits", "a block, a grid or shared memory is outside the device's limits",
       checkLaunchLimits},
      {"barrier-divergence", "only some threads of a block reach a barrier",
       checkBarrierDivergence},
      {"shared-race", "two threads use shared memory with no barrier between", checkSharedRace},
      {"index-overflow", "an index has 32 bits although the data is sized in 64",
       checkIndexOverflow},
      {"uncoalesced-access", "neighbouring lanes use global memory a row apart",
       checkUncoalescedAccess},
      {"memcpy-misuse", "a copy's direction or size does not fit its buffers", checkMemcpyMisuse},
      {"host-device-pointer", "host memory is used on the device, or the reverse",
       checkHostDevicePointer},
      {"unchecked-launch", "nothing checks a launch for errors (a note)", checkUncheckedLaunch},
  };
  return Catalog;
}

} // namespace dcu
