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

void writeRemark(llvm::StringRef label, llvm::StringRef text, llvm::raw_ostream &out) {
  if (text.empty())
    return;
  writeColored(out.indent(NumberWidth) << " = ", Color::SAVEDCOLOR, label + ": ");
  out << printable(text) << '\n';
}

void writeVerification(const Verification &verification, llvm::raw_ostream &out) {
  writeRemark("verify", verdictLine(verification), out);
  for (const std::string &line : verification.drawing)
    out.indent(NumberWidth + 5) << printable(line) << '\n';
  for (const std::string &assumption : verification.assumptions)
    writeRemark("assumed", assumption, out);
}

} // namespace

void writeText(const Report &report, llvm::raw_ostream &out) {
  llvm::ListSeparator blankLine("\n");
  for (const ReportedFinding &reported : report.result.findings) {
    const Finding &finding = reported.finding;
    out << blankLine;
    writeDiagnostic(report, finding.place, finding.severity,
                    finding.message + " [" + finding.check + "]", out);
    writeRemark("why", finding.explanation, out);
    writeRemark("help", finding.advice, out);
    for (const Fix &fix : finding.fixes)
      writeRemark(fix.isSafe() ? "--fix" : "--unsafe-fixes", fixText(fix), out);
    if (reported.verification)
      writeVerification(*reported.verification, out);
    for (const Note &note : finding.notes)
      writeDiagnostic(report, note.place, Severity::Note, note.message, out);
  }
}

} // namespace dcu
