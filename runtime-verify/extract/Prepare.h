#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/Support/Error.h"

namespace dcu {

/// Parses the experiment's file, extracts its kernel and lays out the launch. An error is the
/// one-line cause of an inconclusive verdict.
llvm::Expected<PreparedExperiment> prepare(Question question, const Experiment &experiment,
                                           const CompileOptions &options);

} // namespace dcu
