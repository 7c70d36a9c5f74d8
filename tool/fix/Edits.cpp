#include "tool/fix/Edits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

llvm::StringRef lineEndAt(const Source &source, unsigned line) {
  const size_t end = source.lines.startOf(line) + source.line(line).size();
  const llvm::StringRef own =
      llvm::StringRef(source.text).slice(end, source.lines.startOf(line + 1));
  if (!own.empty())
    return own;
  return line > 1 && source.lines.startOf(line - 1) < end ? lineEndAt(source, line - 1) : "\n";
}

std::optional<size_t> offsetOf(const Source &source, unsigned line, unsigned column) {
  if (line == 0 || column == 0 || line > source.lines.lineAt(source.text.size()) ||
      column > source.line(line).size() + 1)
    return std::nullopt;
  return source.lines.startOf(line) + column - 1;
}

} // namespace

std::string withLineEndsAt(const Edit &edit, const Source &source) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(edit.text).split(lines, '\n');
  // Text that was copied from the file may have its line ends already.
  for (llvm::StringRef &line : lines)
    line.consume_back("\r");
  return llvm::join(lines, lineEndAt(source, edit.place.line));
}

std::optional<Splice> spliceOf(const Edit &edit, const Source &source) {
  const Place &place = edit.place;
  const std::optional<size_t> begin = offsetOf(source, place.line, place.column);
  const std::optional<size_t> end =
      place.endLine == 0 ? begin : offsetOf(source, place.endLine, place.endColumn);
  if (!begin || !end || *end < *begin)
    return std::nullopt;
  return Splice{*begin, *end, withLineEndsAt(edit, source)};
}

bool collide(const Splice &a, const Splice &b) { return a.begin <= b.end && b.begin <= a.end; }

void sortSplices(std::vector<Splice> &splices) {
  // Not std::stable_sort, in which Clang finds a deprecated call of GCC 12's library.
  std::multimap<std::pair<size_t, size_t>, Splice> ordered;
  for (const Splice &splice : splices)
    ordered.emplace(std::pair(splice.begin, splice.end), splice);
  llvm::copy(llvm::make_second_range(ordered), splices.begin());
}

std::string applySplices(llvm::StringRef text, std::vector<Splice> splices) {
  sortSplices(splices);
  std::string result;
  size_t copied = 0;
  for (const Splice &splice : splices) {
    result += text.slice(copied, splice.begin);
    result += splice.text;
    copied = splice.end;
  }
  result += text.substr(copied);
  return result;
}

} // namespace dcu
