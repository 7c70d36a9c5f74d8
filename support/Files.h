#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace dcu {

/// `path` from `base` (by default the working folder), without `.` or `..`.
std::string absolutePath(llvm::StringRef path, llvm::StringRef base = {});

/// `path` with its symbolic links resolved, or as it is if it does not exist.
std::string realPath(llvm::StringRef path);

/// What follows `folder` in `path`, if `path` is inside it. Both are absolute.
std::optional<llvm::StringRef> pathInside(llvm::StringRef path, llvm::StringRef folder);

/// The nearest of `folder` and the folders above it that has an entry called `name`.
std::optional<std::string> findFolderWith(llvm::StringRef name, llvm::StringRef folder);

/// The bytes of a regular file. The error names the file.
llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Replaces a file in one step, or leaves it as it was. It keeps its mode and owner, and a
/// symbolic link stays a link. The error names the file.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef bytes);

/// Whether `path` was written between `start` and now.
bool modifiedSince(llvm::StringRef path, llvm::sys::TimePoint<> start);

} // namespace dcu
