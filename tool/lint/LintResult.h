#pragma once

#include "engine/Engine.h"

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace dcu {

/// What `verify` saw when it ran a finding, as the reports show it.
struct Verification {
  /// `confirmed`, `not-reproduced` or `inconclusive`.
  std::string verdict;
  std::string backend;
  std::string device;
  /// One line: what was observed, or why nothing was.
  std::string reason;
  std::vector<std::string> assumptions;
  std::map<std::string, std::variant<bool, int64_t, double, std::string>> evidence;
  /// Lines for the text report only, such as a lane mask. The report indents them.
  std::vector<std::string> drawing;
};

struct LintedFile {
  /// The path as the user would write it.
  std::string name;
  AnalysisRequest request;
  FileReport report;
};

struct ReportedFinding {
  Finding finding;
  /// Index into `LintResult::files` of the file whose request gave the finding.
  size_t file = 0;
  /// Names the finding across runs, whatever moves around it.
  std::string fingerprint;
  std::optional<Verification> verification;
};

/// What a run has to report.
struct LintResult {
  std::vector<LintedFile> files;
  /// Merged, filtered and sorted. Those in `files` are raw.
  std::vector<ReportedFinding> findings;
  /// Merged over the files, and sorted.
  std::vector<KernelVerdict> kernels;

  /// What `verify` saw of the kernels that it ran, by `KernelVerdict::place`. The verdict is
  /// `clean`, `faulty` or `inconclusive`, and the drawing is what the kernel printed.
  std::map<Place, Verification> runs;
  /// What the user should know of the run, and that is no fault.
  std::vector<std::string> remarks;

  /// How many findings were left out, by cause.
  unsigned hiddenNotes = 0;
  unsigned suppressed = 0;
  size_t baselined = 0;
  unsigned outsideDiff = 0;
  unsigned excludedFiles = 0;
  /// Faults that do not stop the run, such as a `NOLINTBEGIN` with no end.
  std::vector<std::string> warnings;
};

} // namespace dcu
