#pragma once

#include "tool/fix/FixPlan.h"
#include "tool/lint/Scheduler.h"

namespace dcu {

/// The fixes of a run that have been tried, and can be written together.
struct Review {
  FixPlan plan;
  /// How many findings the plan mends.
  size_t mended = 0;
  /// The fixes that failed, and why, a line each.
  std::vector<std::string> failures;
};

/// Adds to `plan` the fixes of `result` that `options` allow, if the program with them in an
/// overlay compiles as well as before, loses the finding, and gains none of any check. A fix that
/// fails is taken off its finding.
llvm::Expected<Review> reviewFixes(LintResult &result, FixPlan plan, const Options &options,
                                   const Analyzer &analyzer);

} // namespace dcu
