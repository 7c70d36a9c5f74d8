#pragma once

#include "analysis/frontend/parse/Parse.h"

namespace dcu {

/// The launches that are in the tree although their grid or block does not compile, where it is
/// written or in the variables that it is made of. Little can be checked about them.
std::vector<Place> launchesWithBrokenShapes(const ParsedPass &pass);

} // namespace dcu
