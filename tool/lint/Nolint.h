#pragma once

#include "analysis/model/Place.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace dcu {

/// The suppression comments of one file, which are written as clang-tidy's are.
class NolintComments {
public:
  explicit NolintComments(const std::string &source);

  /// Whether a comment turns `check` off on any line of `place`.
  bool suppress(llvm::StringRef check, const Place &place) const;

  struct Fault {
    unsigned line;
    std::string message;
  };
  /// Block comments with no partner. They suppress nothing.
  const std::vector<Fault> &faults() const { return unmatched; }

private:
  struct Region {
    unsigned firstLine;
    unsigned lastLine;
    std::string checks;
  };

  void readDirective(llvm::StringRef text, unsigned line);
  void closeBlock(const std::string &checks, unsigned line);

  std::vector<Region> regions;
  std::vector<Region> openBlocks;
  std::vector<Fault> unmatched;
};

} // namespace dcu
