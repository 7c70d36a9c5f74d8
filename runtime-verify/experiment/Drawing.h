#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace dcu {

/// A buffer of `elements`, and what spills from it. The accesses outside it are from `first` to
/// `last`.
///
///     [================================================]XX
///      0                                           9999 10000..10239
std::vector<std::string> drawSpill(int64_t elements, int64_t first, int64_t last);

/// One mask for each arm that some lane takes.
///
///     then  X.X.X.X. X.X.X.X.  8 lanes
///     else  .X.X.X.X .X.X.X.X  8 lanes
std::vector<std::string> drawLanes(llvm::ArrayRef<int> laneArms, bool isSwitch);

} // namespace dcu
