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
  };
  return Catalog;
}

} // namespace dcu
