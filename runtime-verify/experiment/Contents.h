#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/Support/Error.h"

namespace dcu {

/// Gives `buffer` these contents, and returns them in words. A buffer of made-up size grows to
/// hold a file.
llvm::Expected<std::string> setContents(PreparedExperiment::Buffer &buffer,
                                        const Experiment::Contents &contents);

} // namespace dcu
