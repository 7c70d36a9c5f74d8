#pragma once

// What reads here sees the files as an `Overlay` shows them, if there is one.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dcu {

/// `path` from `base` (by default the working folder), without `.` or `..`.
std::string absolutePath(llvm::StringRef path, llvm::StringRef base = {});

/// `path` with its symbolic links resolved, as far as it exists.
std::string realPath(llvm::StringRef path);

/// What follows `folder` in `path`, if `path` is inside it. Both are absolute.
std::optional<llvm::StringRef> pathInside(llvm::StringRef path, llvm::StringRef folder);

/// The nearest of `folder` and the folders above it that has an entry called `name`.
std::optional<std::string> findFolderWith(llvm::StringRef name, llvm::StringRef folder);

enum class FileKind { Missing, Regular, Folder, Other };

/// What `path` leads to.
FileKind kindOf(llvm::StringRef path);
inline bool pathExists(llvm::StringRef path) { return kindOf(path) != FileKind::Missing; }

struct FolderEntry {
  /// The folder as it was given, and the name.
  std::string path;
  /// A link to a folder is none.
  bool isFolder = false;
};

/// In the order of their names.
llvm::Expected<std::vector<FolderEntry>> listFolder(llvm::StringRef folder);

/// The bytes of a regular file of at most `limit` bytes. The error does not name the file.
llvm::Expected<std::string> readBytes(llvm::StringRef path, uint64_t limit);

/// The bytes of a regular file. The error names the file.
llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Replaces a file in one step, or leaves it as it was, also under a signal. It keeps its mode and
/// owner, and a symbolic link stays a link. The error names the file.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef bytes);

struct Replacement {
  std::string path;
  std::string before;
  std::string after;
};

/// The same for several regular files: all are replaced, or none.
llvm::Error replaceFiles(llvm::ArrayRef<Replacement> replacements);

/// Whether `path` was written between `start` and now.
bool modifiedSince(llvm::StringRef path, llvm::sys::TimePoint<> start);

/// How many folders lead up from the file `from`, then how many down to the file `to`.
std::pair<size_t, size_t> folderDistance(llvm::StringRef from, llvm::StringRef to);

} // namespace dcu
