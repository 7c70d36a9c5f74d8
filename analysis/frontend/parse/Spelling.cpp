#include "analysis/frontend/parse/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <algorithm>

namespace dcu {
namespace {

constexpr size_t NotFound = std::string::npos;
constexpr size_t MaxConfigurationBytes = 2000;

/// The end of three `bracket`s that start at `start` and have only blanks between them.
size_t endOfChevron(llvm::StringRef text, size_t start, char bracket) {
  size_t next = start;
  for (int i = 0; i < 3; ++i) {
    next = text.find_first_not_of(" \t", next);
    if (next == NotFound || text[next] != bracket)
      return NotFound;
    ++next;
  }
  return next;
}

void closeUp(std::string &text, size_t start, size_t end) {
  std::fill(text.begin() + start + 3, text.begin() + end, ' ');
  text[start + 1] = text[start + 2] = text[start];
}

/// The start of the chevron that closes a launch configuration, which the arguments follow.
size_t findClosingChevron(llvm::StringRef text, size_t from) {
  const size_t limit = std::min(text.size(), from + MaxConfigurationBytes);
  int depth = 0;
  for (size_t i = from; i < limit && text[i] != ';'; ++i) {
    depth += (text[i] == '(') - (text[i] == ')');
    const size_t end = text[i] == '>' && depth == 0 ? endOfChevron(text, i, '>') : NotFound;
    if (end != NotFound && !text.substr(end).ltrim().starts_with(">"))
      return i;
  }
  return NotFound;
}

/// nvcc takes `{16, 16}` for a `dim3` in a launch. The blank before it becomes `$`, which is that
/// type in the bundled headers.
void nameBracedShapes(std::string &text, size_t start, size_t end) {
  for (size_t at = text.find(" {", start); at < end; at = text.find(" {", at + 1))
    if (const llvm::StringRef before = llvm::StringRef(text).take_front(at).rtrim();
        (before.ends_with(",") || before.ends_with("<<<")) &&
        llvm::count(before.substr(start), '(') == llvm::count(before.substr(start), ')'))
      text[at] = '$';
}

/// Visual Studio's formatter splits the chevrons, and nvcc accepts that.
void joinChevrons(std::string &text) {
  for (size_t open = text.find('<'); open != NotFound; open = text.find('<', open + 1)) {
    const size_t openEnd = endOfChevron(text, open, '<');
    if (openEnd == NotFound || llvm::StringRef(text).take_front(open).rtrim().ends_with("operator"))
      continue;
    const size_t close = findClosingChevron(text, openEnd);
    if (close == NotFound)
      continue;
    closeUp(text, open, openEnd);
    closeUp(text, close, endOfChevron(text, close, '>'));
    nameBracedShapes(text, openEnd, close);
  }
}

/// nvcc needs no comma between the operands of an `asm`, as in `"r"(a) "l"(b)`.
void separateAsmOperands(std::string &text) {
  constexpr llvm::StringLiteral Gap = ") \"";
  for (size_t at = text.find(Gap); at != NotFound; at = text.find(Gap, at + 1)) {
    const llvm::StringRef constraint = llvm::StringRef(text).substr(at + Gap.size()).ltrim("=+");
    const llvm::StringRef statement = llvm::StringRef(text).slice(text.rfind('\n', at) + 1, at);
    if (constraint.substr(1).starts_with("\"(") && llvm::isAlpha(constraint[0]) &&
        statement.contains("\"("))
      text[at + 1] = ',';
  }
}

/// In a double-byte encoding that was not recognised, a character's second byte can be a
/// backslash. At the end of a comment it would swallow the next line.
void dropTrailByteBackslashes(std::string &text) {
  for (size_t i = text.find('\\', 1); i != NotFound; i = text.find('\\', i + 1)) {
    const llvm::StringRef after = llvm::StringRef(text).substr(i + 1).ltrim(" \t");
    if (llvm::isASCII(text[i - 1]) || !(after.starts_with("\n") || after.starts_with("\r")))
      continue;
    if (llvm::StringRef(text).slice(text.rfind('\n', i) + 1, i).contains("//"))
      text[i] = ' ';
  }
}

} // namespace

std::string respellForClang(SourceText source) {
  std::string text = std::move(source.text);
  joinChevrons(text);
  separateAsmOperands(text);
  const auto *start = reinterpret_cast<const llvm::UTF8 *>(text.data());
  if (source.encoding == Encoding::Latin1 || !llvm::isLegalUTF8String(&start, start + text.size()))
    dropTrailByteBackslashes(text);
  // DOS editors end a file with Ctrl-Z.
  if (text.ends_with('\x1A'))
    text.back() = ' ';
  return text;
}

} // namespace dcu
