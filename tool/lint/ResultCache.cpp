#include "tool/lint/ResultCache.h"

#include "support/Files.h"
#include "tool/lint/Digest.h"
#include "tool/lint/Serialize.h"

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

std::string listing(const std::string &folder) {
  std::string paths;
  if (const auto entries = llvm::expectedToOptional(listFolder(folder)))
    for (const FolderEntry &entry : *entries)
      paths += entry.path + '\n';
  return paths;
}

} // namespace

ResultCache::ResultCache(llvm::StringRef cacheDirectory) {
  if (cacheDirectory.empty())
    return;
  folder = absolutePath(FolderName, cacheDirectory);
  context = runContext();
}

std::string ResultCache::entryPath(const AnalysisRequest &request) const {
  return (folder + "/" + EntryPrefix + digest({context, serialize(request)})).str();
}

uint64_t ResultCache::contentHash(const std::string &path) {
  const auto [entry, isNew] = contentHashes.try_emplace(path, 0);
  if (!isNew)
    return entry->second;
  if (const auto bytes = llvm::expectedToOptional(readFile(path)))
    entry->second = llvm::xxh3_64bits(*bytes);
  else if (kindOf(path) == FileKind::Folder)
    entry->second = llvm::xxh3_64bits(listing(path));
  return entry->second;
}

std::optional<FileReport> ResultCache::find(const AnalysisRequest &request) {
  if (folder.empty())
    return std::nullopt;
  const auto bytes = llvm::expectedToOptional(readFile(entryPath(request)));
  CacheEntry entry;
  if (!bytes || !deserialize(*bytes, entry))
    return std::nullopt;
  for (const auto &[path, hash] : llvm::zip(entry.report.filesRead, entry.contents))
    if (contentHash(path) != hash)
      return std::nullopt;
  if (llvm::any_of(entry.report.filesAbsent, pathExists))
    return std::nullopt;
  return std::move(entry.report);
}

void ResultCache::store(const AnalysisRequest &request, const FileReport &report) {
  // A failure may come from the machine's load, not from the file.
  if (folder.empty() || report.status == FileStatus::Failed)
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
  if (!fs::create_directories(folder))
    llvm::consumeError(replaceFile(entryPath(request), serialize(entry)));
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
