#pragma once

#include "runtime-verify/experiment/Observation.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace dcu {

enum class Outcome { Confirmed, NotReproduced, Inconclusive };

/// `confirmed`, `not-reproduced` or `inconclusive`.
llvm::StringRef nameOf(Outcome outcome);

/// What a run says about one finding.
struct Verdict {
  Outcome outcome = Outcome::Inconclusive;
  std::string backend;
  std::string device;
  /// One line: what was seen, or why nothing was.
  std::string reason;
  std::vector<std::string> assumptions;
  Evidence evidence;
  /// Lines of text that show a split wave's lanes, or a buffer and the span that spills.
  std::vector<std::string> drawing;
};

} // namespace dcu
