#pragma once

#include "tool/lint/Serialize.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"

#include <map>
#include <optional>

namespace dcu {

/// Reports of earlier runs, one file a request. An entry is written in one step and carries a
/// checksum, so runs may share the folder. Whatever goes wrong with it is only a miss.
class ResultCache {
public:
  /// With an empty `cacheDirectory`, reports are kept only while this lives.
  explicit ResultCache(llvm::StringRef cacheDirectory);

  std::optional<FileReport> find(const AnalysisRequest &request);
  void store(const AnalysisRequest &request, const FileReport &report);
  /// Removes entries that have long been out of use, if that was not done lately.
  void prune() const;

private:
  /// What is known of the files under one depth of overlays.
  struct View {
    llvm::StringMap<uint64_t> contentHashes;
    std::map<std::string, std::vector<std::string>> foldersUnder;
    std::map<HeaderSearch, std::vector<std::string>> found;
  };

  std::string entryPath(const AnalysisRequest &request, unsigned slot) const;
  uint64_t contentHash(const std::string &path);
  const std::vector<std::string> &filesFound(const HeaderSearch &search);
  bool holds(const CacheEntry &entry);

  std::string folder;
  /// All that shapes a report, besides the request and the files.
  std::string context;
  llvm::sys::TimePoint<> opened = std::chrono::system_clock::now();
  std::map<unsigned, View> views;
  /// The entries, if there is no folder.
  llvm::StringMap<CacheEntry> remembered;
};

} // namespace dcu
