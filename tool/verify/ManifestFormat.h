#pragma once

// The text of a bundle's `manifest.json`. Users keep bundles, so it is laid out apart from the
// program's own types, which may change.

#include "runtime-verify/experiment/PreparedExperiment.h"
#include "tool/lint/LintResult.h"

namespace dcu {

struct Manifest {
  /// Of an experiment, only what it takes to judge its results; or why there is none.
  using Entry = std::variant<std::string, PreparedExperiment>;

  /// Of a whole kernel. Its folder's number follows those of the findings.
  struct Run {
    RunPlan plan;
    Entry experiment;
    std::string sources;
  };

  /// The files and the findings as the reports show them, without fixes or experiments.
  LintResult lint;
  /// For each finding: its experiment, and a hash of the files that it came from.
  std::vector<Entry> experiments;
  std::vector<std::string> sources;
  std::vector<Run> runs;
};

std::string printManifest(const Manifest &manifest);
llvm::Expected<Manifest> parseManifest(llvm::StringRef text);

/// Carries an entry from the process that prepared it.
std::string packForManifest(const PreparedExperiment &prepared);
Manifest::Entry unpackForManifest(llvm::StringRef bytes);

} // namespace dcu
