#pragma once

#include "tool/lint/Scheduler.h"

namespace dcu {

/// `dcu-lint init`: writes `.dcu-lint.yaml` in the working folder, and under `--baseline` or
/// `--write-baseline` a baseline of today's findings that it names. It replaces no file.
llvm::Error writeStartingFiles(Options options, const Analyzer &analyzer,
                               llvm::raw_ostream &errors);

} // namespace dcu
