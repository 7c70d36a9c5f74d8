#pragma once

// Carries a launch from the file that makes it to the file that defines its kernel. The text is
// only ever read by the build that wrote it.

#include "analysis/model/Launch.h"

#include "llvm/Support/Error.h"

namespace dcu {

std::string encodeLaunch(const Launch &launch);

/// Rebuilds the launch in the current arena, with symbols and buffers of its own.
llvm::Expected<Launch *> decodeLaunch(llvm::StringRef text);

} // namespace dcu
