#pragma once

#include "tool/lint/LintResult.h"
#include "tool/lint/ResultCache.h"
#include "tool/options/Options.h"

#include <functional>

namespace dcu {

/// The analysis that the tool runs.
struct Analyzer {
  /// Called in a worker, once a file.
  std::function<FileReport(const AnalysisRequest &)> analyze;
  /// Called before workers start, with the requests that are not cached, to warm what they share.
  std::function<void(llvm::ArrayRef<const AnalysisRequest *>)> prepare;
};

/// Gets files their reports, from the cache or from workers.
class Scheduler {
public:
  /// `progress` is a terminal, or null.
  Scheduler(const Options &options, const Analyzer &analyzer, llvm::raw_ostream *progress);

  /// Sets each file's `report` from its `request`.
  void analyze(llvm::ArrayRef<LintedFile *> files);

private:
  void showProgress(size_t done, size_t total, llvm::StringRef name) const;

  const Options &options;
  const Analyzer &analyzer;
  llvm::raw_ostream *progress;
  ResultCache cache;
};

} // namespace dcu
