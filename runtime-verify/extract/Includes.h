#pragma once

#include "runtime-verify/extract/Reach.h"

#include "llvm/ADT/StringSet.h"

#include <string>

namespace dcu {

/// The `#include` lines for the libraries that the kernel calls or that `names` come from, and no
/// others: a node need not have the libraries that only the host program uses.
std::string includesFor(const Reach &reach, const llvm::StringSet<> &names);

} // namespace dcu
