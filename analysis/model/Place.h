#pragma once

#include <compare>
#include <string>

namespace dcu {

/// A span of user source. Lines and columns start at 1 and the end is exclusive. Columns count
/// bytes of the text after it is decoded to UTF-8, without a byte order mark.
struct Place {
  /// Absolute, without `.` or `..`. Reports shorten it.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  unsigned endLine = 0;
  unsigned endColumn = 0;

  bool valid() const { return line != 0; }
  auto operator<=>(const Place &) const = default;
};

} // namespace dcu
