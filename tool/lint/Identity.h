#pragma once

#include "tool/lint/LintResult.h"
#include "tool/lint/Sources.h"

#include <compare>

namespace dcu {

/// The one name of the checks that describe the same fault, and so stand in for each other.
llvm::StringRef checkFamily(llvm::StringRef check);

/// What stays the same about a finding when lines move, or when values or wording change.
struct Identity {
  std::string file;
  std::string check;
  /// Without template arguments.
  std::string kernel;
  /// The finding's line, without comments and spaces.
  std::string code;

  auto operator<=>(const Identity &) const = default;
};

/// `file` is the name to use for the finding's file.
Identity identityOf(const Finding &finding, llvm::StringRef file, Sources &sources);

/// Gives each finding a fingerprint of its own. Alike findings are numbered in order.
void assignFingerprints(std::vector<ReportedFinding> &findings, Sources &sources);

} // namespace dcu
