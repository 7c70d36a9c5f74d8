#pragma once

#include "tool/lint/Scheduler.h"

namespace dcu {

/// Lints what `options` name, and returns what is to be reported. Under `--write-baseline` it
/// records the findings instead. An error is bad usage: a file that fails is in the result.
llvm::Expected<LintResult> lint(const Options &options, const Analyzer &analyzer,
                                llvm::raw_ostream *progress);

} // namespace dcu
