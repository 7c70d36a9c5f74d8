#pragma once

#include "runtime-verify/experiment/Observation.h"
#include "runtime-verify/experiment/PreparedExperiment.h"

namespace dcu {

/// Compares what two runs left in the buffers. Reals may differ as sums in another order do.
/// `runs` names the two, as the subject of a sentence.
Observation compareOutputs(const PreparedExperiment &prepared, llvm::ArrayRef<std::string> first,
                           llvm::ArrayRef<std::string> second, llvm::StringRef runs);

} // namespace dcu
