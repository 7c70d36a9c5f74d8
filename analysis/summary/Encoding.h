#pragma once

// Carries model values from one file's arena to another's. Only the build that wrote the bytes
// reads them. Each decoding makes symbols and buffers of its own, in the current arena.

#include "analysis/summary/Outcome.h"

#include "llvm/Support/Error.h"

namespace dcu {

/// Without its `run`.
std::string encode(const Launch &launch);
std::string encode(const Outcome &outcome);

llvm::Expected<Launch> decodeLaunch(llvm::StringRef bytes);
llvm::Expected<Outcome> decodeOutcome(llvm::StringRef bytes);

} // namespace dcu
