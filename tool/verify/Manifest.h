#pragma once

// `--emit` and `--import`. Beside the experiments, a bundle holds `manifest.json`: the findings,
// and what it takes to judge their results without the sources.

#include "tool/verify/KernelRuns.h"
#include "tool/verify/ManifestFormat.h"

namespace dcu {

std::string manifestIn(llvm::StringRef bundle);

/// Refuses a folder that holds anything but a bundle without results.
llvm::Error checkEmitDirectory(llvm::StringRef folder);

/// Writes the bundle, and gives each finding a verdict that says where it waits.
llvm::Error emitBundle(const Options &options, LintResult &result);

class ImportedBundle {
public:
  static llvm::Expected<ImportedBundle> open(const std::string &folder);

  /// The findings as they were when the bundle was written, with their verdicts.
  LintResult findings() const;

  /// Gives its verdicts to those of today's findings whose sources have not changed.
  void applyTo(LintResult &result) const;

  /// Enters its runs of whole kernels in a fresh analysis.
  llvm::Error recordRuns(const Options &options, KernelRuns &kernels, LintResult &result) const;

private:
  std::string folder;
  std::vector<Manifest::Run> runs;
  LintResult emitted;
  /// For each of `emitted`'s findings, a hash of the files that it came from.
  std::vector<std::string> sources;
};

} // namespace dcu
