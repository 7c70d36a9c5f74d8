#pragma once

#include "analysis/frontend/parse/Prelude.h"

#include <optional>

namespace dcu {

/// The bytes of `prelude` precompiled, followed by a null character, or nothing if it does not
/// compile. They live as long as the process, and its forks inherit them.
///
/// They come from `cacheFolder` if a sound and current copy is there. Otherwise they are built,
/// by one process at a time, and stored if the folder can be written.
std::optional<llvm::StringRef> precompiledHeader(const Prelude &prelude,
                                                 llvm::StringRef cacheFolder);

} // namespace dcu
