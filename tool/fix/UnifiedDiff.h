#pragma once

#include "tool/fix/Edits.h"

namespace dcu {

/// The hunks of a unified diff from `text` to what `splices` make of it.
std::string diffHunks(llvm::StringRef text, std::vector<Splice> splices);

} // namespace dcu
