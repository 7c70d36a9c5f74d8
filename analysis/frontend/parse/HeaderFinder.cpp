#include "analysis/frontend/parse/HeaderFinder.h"

#include "analysis/frontend/parse/BuildFiles.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral UsualFolders[] = {".", "include", "inc", "common", "Common", "src"};
constexpr llvm::StringLiteral ProjectFiles[] = {"CMakeLists.txt", "Makefile", "setup.py",
                                                "pyproject.toml", "LICENSE"};
constexpr size_t MaxLevelsWithoutRepository = 6;
constexpr size_t LevelsWithoutBuildFile = 3;
constexpr size_t MaxEntriesSearched = 30000;
constexpr size_t MaxFoldersRecorded = 100;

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
    if (fs::exists(folder + "/.git"))
      return folders;
    if (folders.size() <= MaxLevelsWithoutRepository &&
        llvm::any_of(ProjectFiles, [&](auto name) { return fs::exists(folder + "/" + name); }))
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
  return llvm::all_equal(llvm::map_range(paths, [](const std::string &path) {
    const llvm::ErrorOr<llvm::MD5::MD5Result> hash = fs::md5_contents(path);
    return hash ? hash->low() : 0;
  }));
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
    llvm::append_range(*likely, readBuildFiles(folder, dependencies).includeFolders);
  for (const std::string &folder : projectFolders())
    for (const llvm::StringRef usual : UsualFolders)
      likely->push_back(absolutePath(usual, folder));
  return *likely;
}

std::optional<std::string> HeaderFinder::searchProject(llvm::StringRef name) {
  for (size_t distance = 0; distance < projectFolders().size(); ++distance) {
    std::vector<std::string> folders;
    std::vector<std::string> files;
    for (const std::string &folder : foldersAtDistance(distance))
      if (std::string file = folder + "/" + name.str(); fs::is_regular_file(file)) {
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
  std::vector<std::string> ring = {ancestors[distance]};
  for (size_t next = 0; next < ring.size() && entriesSeen <= MaxEntriesSearched; ++next) {
    std::error_code error;
    for (fs::directory_iterator entry(ring[next], error, /*follow_symlinks=*/false), end;
         !error && entry != end; entry.increment(error), ++entriesSeen)
      if (entry->type() == fs::file_type::directory_file &&
          !llvm::sys::path::filename(entry->path()).starts_with(".") &&
          (distance == 0 || entry->path() != ancestors[distance - 1]))
        ring.push_back(entry->path());
  }
  // Part of a listing cannot show that a header is the only one.
  if (entriesSeen > MaxEntriesSearched)
    ring.clear();
  llvm::sort(ring);
  if (ring.size() <= MaxFoldersRecorded)
    dependencies.read.insert(ring.begin(), ring.end());
  return rings.emplace_back(std::move(ring));
}

} // namespace dcu
