#pragma once

#include "tool/lint/Inputs.h"
#include "tool/lint/LintResult.h"
#include "tool/lint/Sources.h"

namespace dcu {

/// A finding on its way to the report.
struct Candidate {
  /// How it bears on the files that were given.
  enum class Bearing {
    /// It is theirs.
    Own,
    /// It needs a file that was not given, but a given one is part of its story.
    Shared,
    /// Only a revision without it can show that a given file caused it.
    Remote
  };

  ReportedFinding reported;
  Bearing bearing = Bearing::Own;
  /// False for a note, unless `strict` is set.
  bool shown = false;
  /// The revision that the run is compared with has it too.
  bool isOld = false;
  /// The baseline that holds for it, if any.
  std::string baseline;
};

/// The raw findings in `result.files`, without those that the whole run disproves or that the user
/// turned off. It counts the latter in `result`.
llvm::Expected<std::vector<Candidate>> gatherCandidates(LintResult &result, const Inputs &inputs,
                                                        SettingsFinder &settings, Sources &sources);

/// Keeps one for each place and family, a new one before an old one and then the worst; sorts
/// them and gives fingerprints. Hidden notes are counted in `result`, and dropped.
void mergeCandidates(std::vector<Candidate> &candidates, LintResult &result, Sources &sources);

} // namespace dcu
