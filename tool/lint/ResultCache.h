#pragma once

#include "engine/Engine.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"

#include <optional>

namespace dcu {

/// Reports of earlier runs, one file a request. An entry is written in one step and carries a
/// checksum, so runs may share the folder. Whatever goes wrong with it is only a miss.
class ResultCache {
public:
  /// With an empty `cacheDirectory`, nothing is kept.
  explicit ResultCache(llvm::StringRef cacheDirectory);

  std::optional<FileReport> find(const AnalysisRequest &request);
  void store(const AnalysisRequest &request, const FileReport &report);
  /// Removes entries that have long been out of use, if that was not done lately.
  void prune() const;

private:
  std::string entryPath(const AnalysisRequest &request) const;
  uint64_t contentHash(const std::string &path);

  std::string folder;
  /// All that shapes a report, besides the request and the files.
  std::string context;
  llvm::sys::TimePoint<> opened = std::chrono::system_clock::now();
  llvm::StringMap<uint64_t> contentHashes;
};

} // namespace dcu
