#include "tool/lint/Sources.h"

#include "analysis/frontend/parse/SourceText.h"

#include "llvm/ADT/STLExtras.h"

namespace dcu {

LineTable::LineTable(llvm::StringRef text) : starts{0}, size(text.size()) {
  for (size_t at = 0; at < size; ++at)
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n")))
      starts.push_back(at + 1);
}

size_t LineTable::startOf(unsigned line) const {
  return line >= 1 && line <= starts.size() ? starts[line - 1] : size;
}

unsigned LineTable::lineAt(size_t offset) const {
  return llvm::upper_bound(starts, offset) - starts.begin();
}

llvm::StringRef Source::line(unsigned number) const {
  return llvm::StringRef(text)
      .slice(lines.startOf(number), lines.startOf(number + 1))
      .rtrim("\r\n");
}

const Source &Sources::get(const std::string &path) {
  if (const auto known = files.find(path); known != files.end())
    return known->second;
  SourceText source = llvm::expectedToOptional(readSource(path)).value_or(SourceText());
  return files.try_emplace(path, std::move(source.text)).first->second;
}

} // namespace dcu
