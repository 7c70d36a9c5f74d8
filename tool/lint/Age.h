#pragma once

#include "tool/lint/Findings.h"
#include "tool/lint/Identity.h"

namespace dcu {

/// The findings of one state of the sources, by what stays the same about them in another.
///
/// A finding is old if the other state has one of its family and at least its severity, in the
/// same file and kernel, on a line with the same code and from a launch with the same code. Of
/// several alike, those whose neighbouring lines match are paired first.
class FindingMarks {
public:
  /// `sources` must show the state that `candidates` come from.
  FindingMarks(llvm::ArrayRef<Candidate> candidates, Sources &sources,
               const std::map<std::string, std::string> &formerPaths = {});

  /// Sets `isOld` in `candidates`, which this was made of.
  void compareWith(const FindingMarks &earlier, llvm::MutableArrayRef<Candidate> candidates) const;

private:
  struct Mark {
    Identity identity;
    std::string launchFile;
    std::string launchCode;
    std::string neighbours;
    Severity severity = Severity::Note;
    /// Several files may give one finding in a header that they share.
    std::vector<size_t> candidates;
  };

  std::vector<Mark> marks;
};

} // namespace dcu
