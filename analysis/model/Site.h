#pragma once

#include "analysis/model/Place.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace dcu {

/// A place in the source, as reached through a chain of inlined calls.
struct Site {
  const Place *place = nullptr;
  /// The call that this is inside of; null in the function where evaluation began.
  const Site *caller = nullptr;
  /// For a call, the function's name.
  const std::string *callee = nullptr;
};

/// The calls that lead to `site`, outermost first, and then `site`.
inline llvm::SmallVector<const Site *, 8> chainOf(const Site *site) {
  llvm::SmallVector<const Site *, 8> chain;
  for (; site; site = site->caller)
    chain.push_back(site);
  std::reverse(chain.begin(), chain.end());
  return chain;
}

} // namespace dcu
