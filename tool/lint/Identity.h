#pragma once

#include "analysis/model/Finding.h"
#include "tool/lint/Sources.h"

#include <compare>

namespace dcu {

/// The one name of the checks that describe the same fault, and so stand in for each other.
llvm::StringRef checkFamily(llvm::StringRef check);

/// A line without its comments and spaces.
std::string codeOf(llvm::StringRef line);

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
class Fingerprints {
public:
  std::string next(const Finding &finding, Sources &sources);

private:
  std::map<Identity, unsigned> seen;
};

} // namespace dcu
