// GitHub's workflow commands and GitLab's Code Quality report.

#include "support/Json.h"
#include "tool/lint/Digest.h"
#include "tool/lint/Paths.h"
#include "tool/lint/Text.h"
#include "tool/options/Names.h"
#include "tool/report/Report.h"

namespace dcu {
namespace {

/// Stands in for a check's name where a whole file could not be read.
constexpr llvm::StringLiteral UnreadFile = "unread-file";

/// GitHub shows this many annotations of each severity for a step. The log has them all.
constexpr size_t AnnotationsShown = 10;

std::string githubEscaped(llvm::StringRef text, llvm::StringRef special) {
  std::string escaped;
  for (const char character : validUtf8(text)) {
    if (special.contains(character))
      escaped += "%" + llvm::toHex(llvm::StringRef(&character, 1));
    else
      escaped += character;
  }
  return escaped;
}

std::string githubData(llvm::StringRef text) { return githubEscaped(text, "%\r\n"); }
std::string githubProperty(llvm::StringRef text) { return githubEscaped(text, "%\r\n:,"); }

size_t characterColumn(const Report &report, const Place &place, unsigned column) {
  return 1 + llvm::count_if(report.textBefore(place, place.line, column),
                            [](char byte) { return (byte & 0xC0) != 0x80; });
}

void writeAnnotation(const Report &report, Severity severity, const Place &given,
                     llvm::StringRef title, llvm::StringRef message, llvm::raw_ostream &out) {
  constexpr llvm::StringLiteral Commands[] = {"notice", "warning", "error"};
  const Place place = withEnd(given);
  out << "::" << Commands[static_cast<size_t>(severity)]
      << " file=" << githubProperty(repositoryPath(place.file));
  if (place.valid())
    out << ",line=" << place.line << ",endLine=" << place.endLine;
  // GitHub takes columns only for a single line.
  if (place.valid() && place.endLine == place.line)
    out << ",col=" << characterColumn(report, place, place.column)
        << ",endColumn=" << characterColumn(report, place, place.endColumn);
  out << ",title=" << githubProperty(("dcu-lint (" + title + ")").str())
      << "::" << githubData(message) << '\n';
}

std::string withNotes(const Report &report, const ReportedFinding &reported,
                      llvm::StringRef separator) {
  std::string text = fullMessage(report, reported, separator);
  for (const Note &note : reported.finding.notes) {
    text += separator;
    if (note.place.valid())
      text += repositoryPath(note.place.file) + ":" + std::to_string(note.place.line) + ": ";
    text += note.message;
  }
  return text;
}

Severity severityOf(FileStatus status) {
  return status == FileStatus::Failed ? Severity::Error : Severity::Warning;
}

/// Says how many of `counts` GitHub will not show, if any. It is the first of the notices itself.
std::string leftOutNotice(std::map<Severity, size_t> counts) {
  if (llvm::all_of(counts, [](auto &entry) { return entry.second <= AnnotationsShown; }))
    return "";
  ++counts[Severity::Note];
  size_t total = 0;
  std::vector<std::string> parts;
  for (const auto &[severity, count] : llvm::reverse(counts))
    if (count > AnnotationsShown) {
      total += count - AnnotationsShown;
      parts.push_back(counted(count - AnnotationsShown, severityName(severity)));
    }
  return "::notice title=dcu-lint::" + std::to_string(total) + " more not shown as annotations (" +
         llvm::join(parts, ", ") + "); the log of this step has them all\n";
}

OrderedJson issueOf(Severity severity, const Place &place, const std::string &check,
                    const std::string &description, const std::string &fingerprint) {
  constexpr const char *Severities[] = {"info", "major", "critical"};
  const OrderedJson lines = {{"begin", place.line}, {"end", withEnd(place).endLine}};
  return {{"description", description},
          {"check_name", check},
          {"fingerprint", fingerprint},
          {"severity", Severities[static_cast<size_t>(severity)]},
          {"location", {{"path", repositoryPath(place.file)}, {"lines", lines}}}};
}

} // namespace

void writeGithub(const Report &report, llvm::raw_ostream &out) {
  // By severity; then proven findings, likely ones and unread files.
  std::map<std::pair<Severity, int>, std::string, std::greater<>> lines;
  std::map<Severity, size_t> counts;
  const auto add = [&](Severity severity, int rank, const Place &place, llvm::StringRef title,
                       llvm::StringRef message) {
    llvm::raw_string_ostream stream(lines[{severity, rank}]);
    writeAnnotation(report, severity, place, title, message, stream);
    ++counts[severity];
  };
  for (const ReportedFinding &reported : report.result.findings) {
    const Finding &finding = reported.finding;
    add(finding.severity, finding.confidence == Confidence::Likely ? 1 : 2, finding.place,
        finding.check, withNotes(report, reported, "\n"));
  }
  for (const LintedFile &file : report.result.files)
    if (file.report.status != FileStatus::Analyzed)
      add(severityOf(file.report.status), 0, {.file = file.request.path}, UnreadFile,
          problemOf(file.report));
  std::string leftOut = leftOutNotice(counts);
  for (const auto &[key, text] : lines)
    out << (key.first == Severity::Note ? std::exchange(leftOut, "") : "") << text;
  out << leftOut;
}

void writeGitlab(const Report &report, llvm::raw_ostream &out) {
  OrderedJson issues = OrderedJson::array();
  for (const ReportedFinding &reported : report.result.findings)
    issues.push_back(issueOf(reported.finding.severity, reported.finding.place,
                             reported.finding.check, withNotes(report, reported, "; "),
                             reported.fingerprint));
  for (const LintedFile &file : report.result.files)
    if (file.report.status != FileStatus::Analyzed)
      issues.push_back(issueOf(
          severityOf(file.report.status), {.file = file.request.path, .line = 1}, UnreadFile.str(),
          problemOf(file.report), digest({UnreadFile, repositoryPath(file.request.path)})));
  out << printJson(issues);
}

} // namespace dcu
