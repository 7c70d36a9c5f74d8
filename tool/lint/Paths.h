#pragma once

// The ways in which reports name an absolute path.

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace dcu {

/// `path` as seen from `folder`, with `..` where needed.
std::string relativePath(llvm::StringRef path, llvm::StringRef folder);

/// Relative to the working folder if it is inside it, else as it is.
std::string shortPath(llvm::StringRef path);

/// The top of the git work tree that holds `folder`.
std::optional<std::string> gitRoot(llvm::StringRef folder);

/// The top of the work tree that holds the working folder, else that which holds `path`, else the
/// working folder. A submodule's files thus keep the names that CI knows them by.
std::string repositoryRoot(llvm::StringRef path);

/// Relative to `repositoryRoot` if it is inside it, else as it is.
std::string repositoryPath(llvm::StringRef path);

} // namespace dcu
