#pragma once

#include <set>
#include <string>

namespace dcu {

/// What a result depends on: the files and folders that were read, and the paths that were tried
/// in vain.
struct Dependencies {
  std::set<std::string> read;
  std::set<std::string> absent;

  /// Whether `path` is a regular file. The answer is recorded.
  bool probe(const std::string &path);
};

} // namespace dcu
