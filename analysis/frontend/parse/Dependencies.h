#pragma once

#include "analysis/model/FileReport.h"

#include <set>
#include <string>

namespace dcu {

/// What a result depends on: the files that were read, the paths that were tried in vain, and the
/// searches that were made.
struct Dependencies {
  std::set<std::string> read;
  std::set<std::string> absent;
  std::set<HeaderSearch> searches;

  /// Whether `path` is a regular file. The answer is recorded.
  bool probe(const std::string &path);
};

} // namespace dcu
