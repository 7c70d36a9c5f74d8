#pragma once

// Bytes for workers' answers and for the cache. Only the same build of dcu-lint reads them.

#include "engine/Engine.h"

#include <optional>

namespace dcu {

/// A report, and the state of each file that it depends on.
struct CacheEntry {
  FileReport report;
  /// One hash for each of `report.filesRead`.
  std::vector<uint64_t> contents;
};

std::string serialize(const AnalysisRequest &request);
std::string serialize(const CacheEntry &entry);
std::string serialize(const FileReport &report);

/// False if the bytes are damaged.
bool deserialize(llvm::StringRef bytes, CacheEntry &entry);
bool deserialize(llvm::StringRef bytes, FileReport &report);

} // namespace dcu
