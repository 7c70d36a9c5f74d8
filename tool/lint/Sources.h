#pragma once

#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace dcu {

/// Where the lines of a text start. As in Clang, a line ends in LF, CR LF or a lone CR.
class LineTable {
public:
  explicit LineTable(llvm::StringRef text);

  /// Lines start at 1. One past the last starts at the end of the text.
  size_t startOf(unsigned line) const;
  unsigned lineAt(size_t offset) const;

private:
  std::vector<size_t> starts;
  size_t size;
};

/// A user's file, decoded as the analysis saw it.
struct Source {
  explicit Source(std::string decoded) : text(std::move(decoded)), lines(text) {}

  /// Without its line end. Empty if there is no such line.
  llvm::StringRef line(unsigned number) const;

  std::string text;
  LineTable lines;
};

/// Reads each file once. One that cannot be read is empty.
class Sources {
public:
  const Source &get(const std::string &path);

private:
  std::map<std::string, Source> files;
};

} // namespace dcu
