#include "tool/lint/Paths.h"

#include "support/Files.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

/// As `pathInside`, also when either is reached through a symbolic link.
std::optional<std::string> resolvedInside(llvm::StringRef path, llvm::StringRef folder) {
  if (const auto inside = pathInside(path, folder))
    return inside->str();
  const std::string real = realPath(path);
  if (const auto inside = pathInside(real, realPath(folder)))
    return inside->str();
  return std::nullopt;
}

} // namespace

std::string relativePath(llvm::StringRef path, llvm::StringRef folder) {
  std::string up;
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder), up += "../")
    if (const auto inside = resolvedInside(path, folder))
      return up + *inside;
  return path.str();
}

std::string shortPath(llvm::StringRef path) {
  return resolvedInside(path, absolutePath(".")).value_or(path.str());
}

std::optional<std::string> gitRoot(llvm::StringRef folder) {
  return findFolderWith(".git", folder);
}

std::string repositoryRoot(llvm::StringRef path) {
  const std::string here = absolutePath(".");
  if (const auto root = gitRoot(here); root && resolvedInside(path, *root))
    return *root;
  return gitRoot(llvm::sys::path::parent_path(path)).value_or(here);
}

std::string repositoryPath(llvm::StringRef path) {
  return resolvedInside(path, repositoryRoot(path)).value_or(path.str());
}

} // namespace dcu
