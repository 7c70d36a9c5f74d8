#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace dcu {

/// No file under this folder is on disk.
constexpr llvm::StringLiteral VirtualRoot = "/dcu-lint-builtin";
constexpr llvm::StringLiteral BundledFolder = "/dcu-lint-builtin/include";

/// The text of `dcu/runtime.h` and the like, or of a real header's stand-in (`cuda_fp16.h`).
/// A null character follows it.
std::optional<llvm::StringRef> bundledHeader(llvm::StringRef name);

/// Changes when any bundled header does.
uint64_t bundledHeadersHash();

} // namespace dcu
