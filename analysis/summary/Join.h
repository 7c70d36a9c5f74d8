#pragma once

// Pairs each use with its definition. There is no link line to go by, and one tree may hold many
// programs with the same names in them. So a use goes to the nearest file that defines it, and to
// none if two are equally near, or if a nearer one that was not analysed may define it.

#include "analysis/model/Summary.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <functional>

namespace dcu {

struct SummarizedFile {
  llvm::StringRef path;
  const FileSummary *summary;
  /// What it was analysed with.
  const Imports *imports;
};

/// The source files around, other than headers, that were not analysed.
struct UnreadFiles {
  std::vector<std::string> paths;
  std::function<llvm::StringRef(const std::string &path)> textOf;
};

/// What each of `files` is to be analysed with.
std::vector<Imports> joinSummaries(llvm::ArrayRef<SummarizedFile> files, const UnreadFiles &unread);

} // namespace dcu
