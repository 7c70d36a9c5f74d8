#pragma once

#include "analysis/frontend/parse/Parse.h"
#include "analysis/model/Unportable.h"

namespace dcu {

struct Portability {
  /// In the headers that are included, and in the code that a kernel can reach.
  std::vector<Unportable> unportable;
  std::vector<LibraryUse> libraries;
};

/// Empty for an NVIDIA target.
Portability portabilityOf(const ParsedFile &parsed);

} // namespace dcu
