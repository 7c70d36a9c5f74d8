#pragma once

// `dcu-lint port`: the findings that the move to the target brings, as a list of work.

#include "tool/report/Report.h"

namespace dcu {

/// `options` with the checks whose findings depend on the target, and their notes.
Options optionsForPort(Options options);

/// Drops the notes that are no work, and takes DTK for granted.
void keepPortWork(LintResult &result);

void writePort(const Report &report, llvm::raw_ostream &out);

} // namespace dcu
