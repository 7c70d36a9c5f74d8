#pragma once

#include "tool/lint/LintResult.h"
#include "tool/lint/Sources.h"
#include "tool/options/Options.h"

#include "llvm/Support/raw_ostream.h"

namespace dcu {

/// A run's result, with what the formats need to show it.
class Report {
public:
  Report(const LintResult &result, const Options &options);

  /// A path as the user gave it, or else as short as it can be.
  std::string name(const std::string &path) const;
  /// As in `src/a.hip:7`.
  std::string lineName(const Place &place) const {
    return name(place.file) + ":" + std::to_string(place.line);
  }
  /// `text` in the report's language.
  std::string say(llvm::StringRef text) const;
  const Source &source(const Place &place) const { return sources.get(place.file); }
  /// The text before a column, for the formats that count it in other units than bytes.
  std::string textBefore(const Place &place, unsigned line, unsigned column) const;

  const LintResult &result;
  /// The target that the files share or, if they differ, that of the command line.
  Target target;
  const bool isPort;
  /// That of the report's own words. Those of `result` are in it already.
  Language language;

private:
  std::map<std::string, std::string> names;
  mutable Sources sources;
};

llvm::StringRef toolVersion();
const Target &targetOf(const LintedFile &file);
llvm::StringRef statusName(FileStatus status);
llvm::StringRef confidenceName(Confidence confidence);
llvm::StringRef applicabilityName(const Fix &fix);
/// What the fix does, and why it is unsafe if it is.
std::string fixText(const Fix &fix);

/// The place with an end, also if the analysis gave none.
Place withEnd(Place place);

/// The message, the explanation, the advice and the verdict, for formats that have one text.
std::string fullMessage(const Report &report, const ReportedFinding &reported,
                        llvm::StringRef separator);

std::string verdictLine(const Verification &verification);

/// Why a file was not, or not wholly, analysed, on one line.
std::string problemOf(const FileReport &report);

/// Colours follow `out`'s setting.
void writeText(const Report &report, llvm::raw_ostream &out);
void writeJson(const Report &report, llvm::raw_ostream &out);
void writeSarif(const Report &report, llvm::raw_ostream &out);
void writeGithub(const Report &report, llvm::raw_ostream &out);
void writeGitlab(const Report &report, llvm::raw_ostream &out);
/// It holds both languages, so it takes a result that is not translated.
void writeHtml(const Report &report, llvm::raw_ostream &out);
/// The number of findings of each check.
void writeStatistics(const Report &report, llvm::raw_ostream &out);

/// Findings of one check with one `cause`, or else a single finding, in the order of the report.
using Cause = std::vector<const ReportedFinding *>;
std::vector<Cause> byCause(const LintResult &result);

/// What would close a gap.
llvm::StringRef remedyFor(Reason reason);
/// A line for each kernel, and one for each of its conditions and gaps.
void writeCoverage(const Report &report, llvm::raw_ostream &out);

/// One line for each file that failed or is partial, and each warning about the run.
void writeProblems(const LintResult &result, llvm::raw_ostream &out);
void writeSummary(const LintResult &result, const Options &options, llvm::raw_ostream &out);

} // namespace dcu
