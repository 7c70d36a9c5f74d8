#include "tool/report/Report.h"

#include "tool/lint/Paths.h"
#include "tool/lint/Text.h"
#include "tool/report/Language.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

constexpr size_t MostReasonsShown = 2;

} // namespace

Report::Report(const LintResult &result, const Options &options)
    : result(result), target(options.compile.target), isPort(options.command == Command::Port),
      language(options.language) {
  for (const LintedFile &file : result.files)
    names[file.request.path] = file.name;
  const auto targetName = [](const LintedFile &file) { return targetOf(file).name; };
  if (!result.files.empty() && llvm::all_equal(llvm::map_range(result.files, targetName)))
    target = targetOf(result.files.front());
}

std::string Report::name(const std::string &path) const {
  const auto given = names.find(path);
  return given == names.end() ? shortPath(path) : given->second;
}

std::string Report::say(llvm::StringRef text) const { return translate(text, language); }

std::string Report::textBefore(const Place &place, unsigned line, unsigned column) const {
  const size_t bytes = std::max(column, 1U) - 1;
  std::string text = source(place).line(line).take_front(bytes).str();
  text.resize(bytes, ' ');
  return validUtf8(text);
}

std::vector<Cause> byCause(const LintResult &result) {
  std::vector<Cause> causes;
  std::map<std::tuple<Place, std::string, Severity>, size_t> known;
  for (const ReportedFinding &reported : result.findings) {
    const Finding &finding = reported.finding;
    const size_t index =
        finding.cause.valid() && !reported.verification
            ? known.try_emplace({finding.cause, finding.check, finding.severity}, causes.size())
                  .first->second
            : causes.size();
    causes.resize(std::max(causes.size(), index + 1));
    causes[index].push_back(&reported);
  }
  return causes;
}

llvm::StringRef toolVersion() { return DCU_LINT_VERSION; }

const Target &targetOf(const LintedFile &file) { return file.request.compile.target; }

llvm::StringRef statusName(FileStatus status) {
  constexpr llvm::StringLiteral Names[] = {"analyzed", "partial", "failed"};
  return Names[static_cast<size_t>(status)];
}

llvm::StringRef confidenceName(Confidence confidence) {
  constexpr llvm::StringLiteral Names[] = {"likely", "proven", "observed"};
  return Names[static_cast<size_t>(confidence)];
}

Place withEnd(Place place) {
  if (std::pair(place.endLine, place.endColumn) < std::pair(place.line, place.column)) {
    place.endLine = place.line;
    place.endColumn = place.column;
  }
  return place;
}

std::string fullMessage(const Report &report, const ReportedFinding &reported,
                        llvm::StringRef separator) {
  const Finding &finding = reported.finding;
  std::vector<std::string> parts = {finding.message};
  if (!finding.explanation.empty())
    parts.push_back(report.say("why") + ": " + finding.explanation);
  if (!finding.advice.empty())
    parts.push_back(report.say("help") + ": " + finding.advice);
  if (reported.verification)
    parts.push_back(report.say("verify") + ": " + verdictLine(*reported.verification));
  return validUtf8(llvm::join(parts, separator));
}

llvm::StringRef applicabilityName(const Fix &fix) { return fix.isSafe() ? "safe" : "unsafe"; }

std::string fixText(const Fix &fix) {
  return fix.isSafe() ? fix.message : fix.message + " (unsafe: " + fix.risk + ")";
}

std::string verdictLine(const Verification &verification) {
  std::string line = verification.verdict;
  if (!verification.backend.empty())
    line += " by " + verification.backend;
  if (!verification.device.empty())
    line += " (" + verification.device + ")";
  return verification.reason.empty() ? line : line + ": " + verification.reason;
}

std::string problemOf(const FileReport &report) {
  const auto shown = llvm::ArrayRef(report.reasons).take_front(MostReasonsShown);
  std::string line = llvm::join(shown, "; ");
  if (report.reasons.size() > shown.size())
    line += "; and " + std::to_string(report.reasons.size() - shown.size()) + " more";
  if (report.status == FileStatus::Partial)
    return line.empty() ? "only partly analysed" : "only partly analysed: " + line;
  return line.empty() ? "could not be analysed" : line;
}

} // namespace dcu
