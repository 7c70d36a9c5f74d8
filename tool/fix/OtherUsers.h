#pragma once

#include "tool/lint/LintResult.h"
#include "tool/options/Options.h"

namespace dcu {

/// Makes a fix unsafe if another file may use the code that it changes, and did not ask for the
/// same fix. The analysis of one file cannot know that, and the other need not be in the run.
void doubtSharedFixes(LintResult &result, const Options &options);

} // namespace dcu
