#pragma once

#include "support/Json.h"
#include "tool/lint/Scheduler.h"

namespace dcu {

/// What the editor is told of one file, in the protocol's terms. It is made in a child process,
/// under an overlay of the unsaved files.
struct Analysis {
  /// Each has its finding's fingerprint as its `data`.
  Json diagnostics = Json::array();
  /// Each has the one diagnostic that it answers.
  Json actions = Json::array();
  Json hovers = Json::array();
  /// The real paths that a change to calls for another analysis.
  std::vector<std::string> filesRead;
  /// The diagnostics whose safe fixes become actions only when they are asked for and tried.
  Json withUntriedFixes = Json::array();
};
DCU_FIELDS(Analysis, diagnostics, actions, hovers, filesRead, withUntriedFixes)

Analysis analyzeForEditor(const std::string &path, Options options, const Analyzer &analyzer,
                          bool triesFixes);

/// One that only says why there is none.
Analysis failedAnalysis(const std::string &why);

} // namespace dcu
