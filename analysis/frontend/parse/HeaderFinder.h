#pragma once

#include "analysis/frontend/parse/Flags.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dcu {

/// Finds a project's own headers when no `-I` leads to them. It tries, in order:
///  1. the include folders that a Makefile or CMakeLists.txt beside or above the file names;
///  2. the folders above the file, and their `include`, `inc`, `common` and `src`;
///  3. the nearest part of the project that has the header. If that has several that differ, it
///     gives up, since the wrong header is worse than none.
class HeaderFinder {
public:
  HeaderFinder(llvm::StringRef mainFile, Dependencies &dependencies)
      : mainFile(mainFile), dependencies(dependencies) {}

  /// The absolute path of the header that `#include` calls `name`.
  std::optional<std::string> find(llvm::StringRef name);

  /// The folders that would have to be given with `-I` to find what was found.
  llvm::ArrayRef<std::string> foundFolders() const { return found; }

  /// The main file's folder and those above it, up to the root of its project.
  llvm::ArrayRef<std::string> projectFolders();

  /// What `readBuildFiles` gives, read once.
  const Flags &buildFileHints(const std::string &folder);

private:
  std::optional<std::string> search(llvm::StringRef name);
  std::optional<std::string> searchProject(llvm::StringRef name);
  const std::vector<std::string> &likelyFolders();
  const std::vector<std::string> &foldersAtDistance(size_t distance);

  std::string mainFile;
  Dependencies &dependencies;
  std::vector<std::string> ancestors;
  std::optional<std::vector<std::string>> likely;
  /// For each ancestor, the folders under it that are not under the one before.
  std::vector<std::vector<std::string>> rings;
  size_t entriesSeen = 0;
  std::map<std::string, std::optional<std::string>> answers;
  std::vector<std::string> found;
  std::map<std::string, Flags> hints;
};

/// `top` and the folders under it, but for `except` and the hidden ones. None if that takes
/// `entriesSeen` past the limit of a search.
std::vector<std::string> foldersSearchedUnder(const std::string &top, llvm::StringRef except,
                                              size_t &entriesSeen);

} // namespace dcu
