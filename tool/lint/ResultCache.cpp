#include "tool/lint/ResultCache.h"

#include "analysis/frontend/parse/HeaderFinder.h"
#include "analysis/frontend/parse/SetupScript.h"
#include "support/Files.h"
#include "support/Overlay.h"
#include "tool/lint/Digest.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

#include <link.h>

namespace dcu {
namespace {

namespace fs = llvm::sys::fs;

/// The number is the version of the entries' format.
constexpr llvm::StringLiteral FolderName = "results-1";
/// `llvm::pruneCache` touches only the files that start with this.
constexpr llvm::StringLiteral EntryPrefix = "llvmcache-";
constexpr uint64_t MostEntries = 50000;
/// A request has an entry for each depth of overlays, so that the work tree, the index and a
/// revision do not push each other out. Any of them serves if its files match.
constexpr unsigned Slots = 3;
constexpr llvm::StringLiteral IncludeVariables[] = {"CPATH", "CPLUS_INCLUDE_PATH",
                                                    "DCU_LINT_SYSROOT"};

/// The ELF notes of the program and its libraries, which hold their build ids.
std::string buildIdentity() {
  std::string notes;
  const auto addNotes = [](dl_phdr_info *object, size_t, void *result) {
    for (const auto &segment : llvm::ArrayRef(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_NOTE)
        continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
      const auto *start = reinterpret_cast<const char *>(object->dlpi_addr + segment.p_vaddr);
      static_cast<std::string *>(result)->append(start, segment.p_memsz);
    }
    return 0;
  };
  dl_iterate_phdr(addNotes, &notes);
  return notes;
}

std::string runContext() {
  // Relative paths in flags start at the working folder.
  std::string context = buildIdentity() + absolutePath(".");
  for (const llvm::StringRef name : IncludeVariables)
    context += '\0' + llvm::sys::Process::GetEnv(name).value_or("");
  return context;
}

} // namespace

ResultCache::ResultCache(llvm::StringRef cacheDirectory) {
  if (cacheDirectory.empty())
    return;
  folder = absolutePath(FolderName, cacheDirectory);
  context = runContext();
}

std::string ResultCache::entryPath(const AnalysisRequest &request, unsigned slot) const {
  return (folder + "/" + EntryPrefix + digest({context, serialize(request), std::to_string(slot)}))
      .str();
}

uint64_t ResultCache::contentHash(const std::string &path) {
  const auto [entry, isNew] = views[Overlay::depth()].contentHashes.try_emplace(path, 0);
  if (isNew)
    if (const auto bytes = llvm::expectedToOptional(readFile(path)))
      entry->second = llvm::xxh3_64bits(*bytes);
  return entry->second;
}

const std::vector<std::string> &ResultCache::filesFound(const HeaderSearch &search) {
  View &view = views[Overlay::depth()];
  const auto [files, isNew] = view.found.try_emplace(search);
  if (!isNew)
    return files->second;
  if (search.name == AnyScript)
    return files->second = scriptsIn(search.folder);
  const auto [folders, isNewFolder] = view.foldersUnder.try_emplace(search.folder);
  if (size_t entriesSeen = 0; isNewFolder)
    folders->second = foldersSearchedUnder(search.folder, "", entriesSeen);
  for (const std::string &below : folders->second)
    if (std::string path = absolutePath(search.name, below); kindOf(path) == FileKind::Regular)
      files->second.push_back(std::move(path));
  return files->second;
}

bool ResultCache::holds(const CacheEntry &entry) {
  const FileReport &report = entry.report;
  for (const auto &[path, hash] : llvm::zip(report.filesRead, entry.contents))
    if (contentHash(path) != hash)
      return false;
  for (const HeaderSearch &search : report.headerSearches)
    for (const std::string &path : filesFound(search))
      if (!llvm::is_contained(report.filesRead, path))
        return false;
  return llvm::none_of(report.filesAbsent, pathExists);
}

std::optional<FileReport> ResultCache::find(const AnalysisRequest &request) {
  for (unsigned slot = 0; slot < Slots; ++slot) {
    const std::string path = entryPath(request, slot);
    if (const auto known = remembered.find(path); known != remembered.end() && holds(known->second))
      return known->second.report;
    const auto bytes = folder.empty() ? std::nullopt : llvm::expectedToOptional(readFile(path));
    if (CacheEntry entry; bytes && deserialize(*bytes, entry) && holds(entry))
      return std::move(entry.report);
  }
  return std::nullopt;
}

void ResultCache::store(const AnalysisRequest &request, const FileReport &report) {
  // A failure may come from the machine's load, not from the file.
  if (report.status == FileStatus::Failed)
    return;
  CacheEntry entry{report};
  if (!llvm::is_contained(report.filesRead, request.path))
    entry.report.filesRead.push_back(request.path);
  for (const std::string &path : entry.report.filesRead) {
    entry.contents.push_back(contentHash(path));
    // The analysis may have seen other bytes than those just hashed.
    if (modifiedSince(path, opened))
      return;
  }
  const std::string path = entryPath(request, std::min(Overlay::depth(), Slots - 1));
  if (folder.empty())
    remembered[path] = std::move(entry);
  else if (!fs::create_directories(folder))
    llvm::consumeError(replaceFile(path, serialize(entry)));
}

void ResultCache::prune() const {
  llvm::CachePruningPolicy policy;
  policy.MaxSizeFiles = MostEntries;
  // A limit in bytes makes LLVM ask for the free space, and abort if it gets no answer.
  policy.MaxSizePercentageOfAvailableSpace = 0;
  if (!folder.empty() && fs::can_write(folder))
    llvm::pruneCache(folder, policy);
}

} // namespace dcu
