#include "tool/lint/Text.h"
#include "tool/options/Names.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"

namespace dcu {
namespace {

using Color = llvm::raw_ostream::Colors;

constexpr unsigned NumberWidth = 5;
constexpr size_t TabStop = 8;
constexpr size_t MostOthersNamed = 4;
/// How much of a very long line is shown, on each side of the caret.
constexpr size_t MostBytesAround = 120;

void writeColored(llvm::raw_ostream &out, Color color, const llvm::Twine &text) {
  out.changeColor(color, /*Bold=*/true) << text;
  out.resetColor();
}

Color colorOf(Severity severity) {
  constexpr Color Colors[] = {Color::CYAN, Color::MAGENTA, Color::RED};
  return Colors[static_cast<size_t>(severity)];
}

size_t widthOf(llvm::StringRef text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : width;
}

/// Adds source text to a line as a terminal should get it, and returns the line's new width.
size_t appendSource(std::string &line, llvm::StringRef text) {
  bool afterTab = false;
  for (const llvm::StringRef piece : llvm::split(text, '\t')) {
    if (std::exchange(afterTab, true))
      line.append(TabStop - widthOf(line) % TabStop, ' ');
    line += printable(piece);
  }
  return widthOf(line);
}

size_t characterStart(llvm::StringRef text, size_t offset) {
  while (offset > 0 && offset < text.size() && (text[offset] & 0xC0) == 0x80)
    --offset;
  return std::min(offset, text.size());
}

/// Clang's own printer needs a source manager, and LLVM's drops the caret beside Chinese text.
void writeSnippet(const Report &report, const Place &place, llvm::raw_ostream &out) {
  const llvm::StringRef text = report.source(place).line(place.line);
  if (text.empty())
    return;
  const size_t begin = characterStart(text, std::max(place.column, 1U) - 1);
  const size_t first = characterStart(text, begin - std::min(begin, MostBytesAround));
  const size_t last = characterStart(text, begin + MostBytesAround);
  const size_t end = std::clamp<size_t>(
      place.endLine > place.line ? last : std::max(place.endColumn, 1U) - 1, begin, last);

  std::string line = first > 0 ? "..." : "";
  const size_t caret = appendSource(line, text.slice(first, begin));
  const size_t caretEnd = appendSource(line, text.slice(begin, end));
  appendSource(line, text.slice(end, last));
  out << llvm::format_decimal(place.line, NumberWidth) << " | " << line
      << (last < text.size() ? "...\n" : "\n");
  out.indent(std::max<size_t>(NumberWidth, std::to_string(place.line).size())) << " | ";
  writeColored(out.indent(caret), Color::GREEN,
               "^" + std::string(std::max(caretEnd, caret + 1) - caret - 1, '~'));
  out << '\n';
}

void writeDiagnostic(const Report &report, const Place &place, Severity severity,
                     const std::string &message, llvm::raw_ostream &out) {
  if (place.valid())
    writeColored(out, Color::SAVEDCOLOR,
                 printable(report.name(place.file)) + ":" + llvm::Twine(place.line) + ":" +
                     llvm::Twine(place.column) + ": ");
  writeColored(out, colorOf(severity), severityName(severity) + ": ");
  if (severity == Severity::Note)
    out << printable(message);
  else
    writeColored(out, Color::SAVEDCOLOR, printable(message));
  out << '\n';
  if (place.valid())
    writeSnippet(report, place, out);
}

void writeRemark(const Report &report, llvm::StringRef label, llvm::StringRef text,
                 llvm::raw_ostream &out) {
  if (text.empty())
    return;
  writeColored(out.indent(NumberWidth) << " = ", Color::SAVEDCOLOR, report.say(label) + ": ");
  out << printable(text) << '\n';
}

/// The reason is in the report's language already.
std::string verdictText(const Report &report, Verification verification) {
  const std::string reason = std::exchange(verification.reason, "");
  return report.say(verdictLine(verification)) + (reason.empty() ? "" : ": " + reason);
}

void writeVerification(const Report &report, const Verification &verification,
                       llvm::raw_ostream &out) {
  writeRemark(report, "verify", verdictText(report, verification), out);
  for (const std::string &line : verification.drawing)
    out.indent(NumberWidth + 5) << printable(line) << '\n';
  for (const std::string &assumption : verification.assumptions)
    writeRemark(report, "assumed", assumption, out);
}

void writeOthers(const Report &report, const Cause &cause, llvm::raw_ostream &out) {
  std::vector<std::string> places;
  for (const ReportedFinding *other :
       llvm::ArrayRef(cause).drop_front().take_front(MostOthersNamed))
    places.push_back(report.lineName(other->finding.place));
  if (cause.size() > places.size() + 1)
    places.emplace_back("...");
  const std::string text = counted(cause.size(), "finding") + " have their cause at " +
                           report.lineName(cause.front()->finding.cause) + "; the others are at " +
                           llvm::join(places, ", ");
  writeRemark(report, "cause", report.say(text), out);
}

void writeRuns(const Report &report, llvm::raw_ostream &out) {
  for (const KernelVerdict &kernel : report.result.kernels) {
    const auto run = report.result.runs.find(kernel.place);
    if (run == report.result.runs.end())
      continue;
    out << printable(report.lineName(kernel.place) + ": " + kernel.name + ": " +
                     verdictText(report, run->second))
        << '\n';
    for (const std::string &assumption : run->second.assumptions)
      writeRemark(report, "assumed", assumption, out);
    for (const std::string &line : run->second.drawing)
      out.indent(NumberWidth) << " | " << printable(line) << '\n';
  }
}

} // namespace

void writeText(const Report &report, llvm::raw_ostream &out) {
  llvm::ListSeparator blankLine("\n");
  for (const Cause &cause : byCause(report.result)) {
    const ReportedFinding &reported = *cause.front();
    const Finding &finding = reported.finding;
    out << blankLine;
    writeDiagnostic(report, finding.place, finding.severity,
                    finding.message + " [" + finding.check + "]", out);
    writeRemark(report, "why", finding.explanation, out);
    writeRemark(report, "help", finding.advice, out);
    writeRemark(report, "targets", llvm::join(finding.targets, ", "), out);
    if (cause.size() > 1)
      writeOthers(report, cause, out);
    for (const Fix &fix : finding.fixes)
      writeRemark(report, fix.isSafe() ? "--fix" : "--unsafe-fixes", report.say(fixText(fix)), out);
    if (reported.verification)
      writeVerification(report, *reported.verification, out);
    for (const Note &note : finding.notes)
      writeDiagnostic(report, note.place, Severity::Note, note.message, out);
  }
  if (!report.result.runs.empty())
    writeRuns(report, out << blankLine);
}

void writeStatistics(const Report &report, llvm::raw_ostream &out) {
  std::map<std::string, std::pair<size_t, size_t>> counts;
  for (const ReportedFinding &reported : report.result.findings) {
    auto &[all, fixable] = counts[reported.finding.check];
    ++all;
    fixable += !reported.finding.fixes.empty();
  }
  std::multimap<size_t, llvm::StringRef, std::greater<>> ranked;
  for (const auto &[check, count] : counts)
    ranked.emplace(count.first, check);
  for (const auto &[all, check] : ranked) {
    const size_t fixable = counts[check.str()].second;
    out << llvm::format_decimal(static_cast<int64_t>(all), NumberWidth) << "  " << check
        << (fixable > 0 ? " (" + report.say(std::to_string(fixable) + " with a fix") + ")" : "")
        << '\n';
  }
}

} // namespace dcu
