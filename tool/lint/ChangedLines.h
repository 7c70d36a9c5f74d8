#pragma once

#include "analysis/model/Finding.h"

#include "llvm/Support/Error.h"

#include <map>

namespace dcu {

/// The lines of a git work tree that differ from a revision. An untracked file differs wholly,
/// and a deletion changes the lines on both sides of it.
class ChangedLines {
public:
  /// Asks git about the work tree that holds `folder`.
  static llvm::Expected<ChangedLines> since(llvm::StringRef revision, llvm::StringRef folder);

  /// Whether the finding, its launch or one of its notes is on a changed line.
  bool touch(const Finding &finding) const;

private:
  void readDiff(llvm::StringRef diff, llvm::StringRef root);
  bool touch(const Place &place) const;

  /// First and last lines, by real path.
  std::map<std::string, std::vector<std::pair<unsigned, unsigned>>> ranges;
};

} // namespace dcu
