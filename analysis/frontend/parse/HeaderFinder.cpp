#include "analysis/frontend/parse/HeaderFinder.h"

#include "analysis/frontend/parse/BuildFiles.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral UsualFolders[] = {".", "include", "inc", "common", "Common", "src"};
constexpr llvm::StringLiteral ProjectFiles[] = {"CMakeLists.txt", "Makefile", "setup.py",
                                                "pyproject.toml", "LICENSE"};
constexpr size_t MaxLevelsWithoutRepository = 6;
constexpr size_t LevelsWithoutBuildFile = 3;
constexpr size_t MaxEntriesSearched = 30000;

/// Such as `/tmp` and the user's home.
bool holdsManyProjects(llvm::StringRef folder) {
  llvm::SmallString<128> home;
  llvm::sys::path::home_directory(home);
  return folder.count('/') < 2 || home == folder || pathInside(home, folder);
}

std::vector<std::string> foldersUpToRoot(llvm::StringRef file) {
  std::vector<std::string> folders;
  size_t outermostProject = 0;
  for (llvm::StringRef folder = llvm::sys::path::parent_path(file); folder.size() > 1;
       folder = llvm::sys::path::parent_path(folder)) {
    folders.push_back(folder.str());
    if (pathExists(folders.back() + "/.git"))
      return folders;
    if (folders.size() <= MaxLevelsWithoutRepository && llvm::any_of(ProjectFiles, [&](auto name) {
          return pathExists(absolutePath(name, folder));
        }))
      outermostProject = folders.size();
  }
  // With no build file above it, a project still reaches a few levels up.
  size_t levels = std::min(folders.size(), LevelsWithoutBuildFile);
  while (levels > 1 && holdsManyProjects(folders[levels - 1]))
    --levels;
  folders.resize(std::max(levels, outermostProject));
  return folders;
}

bool haveSameContent(llvm::ArrayRef<std::string> paths) {
  return llvm::all_equal(llvm::map_range(
      paths, [](const std::string &path) { return llvm::expectedToOptional(readFile(path)); }));
}

} // namespace

llvm::ArrayRef<std::string> HeaderFinder::projectFolders() {
  if (ancestors.empty())
    ancestors = foldersUpToRoot(mainFile);
  return ancestors;
}

std::optional<std::string> HeaderFinder::find(llvm::StringRef name) {
  const auto [answer, isNew] = answers.try_emplace(name.str());
  if (!isNew || llvm::sys::path::is_absolute(name))
    return answer->second;
  // Windows compilers take backslashes.
  const std::string relative =
      llvm::sys::path::convert_to_slash(name, llvm::sys::path::Style::windows);
  if (const std::optional<std::string> folder = search(relative)) {
    answer->second = absolutePath(relative, *folder);
    if (!llvm::is_contained(found, *folder))
      found.push_back(*folder);
  }
  return answer->second;
}

std::optional<std::string> HeaderFinder::search(llvm::StringRef name) {
  for (const std::string &folder : llvm::concat<const std::string>(likelyFolders(), foundFolders()))
    if (dependencies.probe(absolutePath(name, folder)))
      return folder;
  return name.starts_with("..") ? std::nullopt : searchProject(name);
}

const std::vector<std::string> &HeaderFinder::likelyFolders() {
  if (likely)
    return *likely;
  likely.emplace();
  for (const std::string &folder : projectFolders())
    llvm::append_range(*likely, buildFileHints(folder).includeFolders);
  for (const std::string &folder : projectFolders())
    for (const llvm::StringRef usual : UsualFolders)
      likely->push_back(absolutePath(usual, folder));
  return *likely;
}

std::optional<std::string> HeaderFinder::searchProject(llvm::StringRef name) {
  for (size_t distance = 0; distance < projectFolders().size(); ++distance) {
    std::vector<std::string> folders;
    std::vector<std::string> files;
    const std::vector<std::string> &ring = foldersAtDistance(distance);
    if (!ring.empty())
      dependencies.searches.insert({ancestors[distance], name.str()});
    for (const std::string &folder : ring)
      if (std::string file = absolutePath(name, folder); kindOf(file) == FileKind::Regular) {
        folders.push_back(folder);
        files.push_back(std::move(file));
      }
    if (files.empty())
      continue;
    dependencies.read.insert(files.begin(), files.end());
    return haveSameContent(files) ? std::optional(folders.front()) : std::nullopt;
  }
  return std::nullopt;
}

const std::vector<std::string> &HeaderFinder::foldersAtDistance(size_t distance) {
  if (distance < rings.size())
    return rings[distance];
  return rings.emplace_back(foldersSearchedUnder(
      ancestors[distance], distance == 0 ? "" : ancestors[distance - 1], entriesSeen));
}

std::vector<std::string> foldersSearchedUnder(const std::string &top, llvm::StringRef except,
                                              size_t &entriesSeen) {
  std::vector<std::string> folders = {top};
  for (size_t next = 0; next < folders.size(); ++next) {
    const auto entries = llvm::expectedToOptional(listFolder(folders[next]));
    entriesSeen += entries ? entries->size() : 0;
    // Part of a listing cannot show that a header is the only one.
    if (entriesSeen > MaxEntriesSearched)
      return {};
    for (const FolderEntry &entry : entries.value_or(std::vector<FolderEntry>()))
      if (entry.isFolder && !llvm::sys::path::filename(entry.path).starts_with(".") &&
          entry.path != except)
        folders.push_back(entry.path);
  }
  llvm::sort(folders);
  return folders;
}

const Flags &HeaderFinder::buildFileHints(const std::string &folder) {
  const auto [entry, isNew] = hints.try_emplace(folder);
  if (isNew)
    entry->second = readBuildFiles(folder, dependencies);
  return entry->second;
}

} // namespace dcu
