#pragma once

#include "tool/options/Options.h"

namespace dcu {

/// Answers the commands that read no code: `explain`, the lists, the help and the version.
llvm::Error printInformation(const Options &options, llvm::raw_ostream &out);

} // namespace dcu
