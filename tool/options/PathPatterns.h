#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

#include <memory>
#include <string>
#include <vector>

namespace dcu {

/// Globs for paths under one folder. `third_party` and `*.gen.cu` match a name at any depth, and
/// `src/old` starts at the folder. A pattern that matches a folder matches all that is in it.
class PathPatterns {
public:
  /// `folder` is absolute.
  llvm::Error add(llvm::StringRef pattern, llvm::StringRef folder);
  bool matches(llvm::StringRef absolute) const;
  bool empty() const { return patterns.empty(); }

private:
  struct Pattern {
    std::string folder;
    std::string realFolder;
    bool anchored = false;
    /// `glob` points into it.
    std::shared_ptr<const std::string> text;
    llvm::GlobPattern glob;

    bool matches(llvm::StringRef absolute) const;
  };
  std::vector<Pattern> patterns;
};

} // namespace dcu
