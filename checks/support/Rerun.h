#pragma once

#include "checks/support/CheckContext.h"

#include "llvm/Support/Error.h"

namespace dcu {

/// The experiment of `finding` with other `values`, in a program that was lowered with those as
/// its overrides. Inputs that they do not name keep the values of the finding's own experiment.
llvm::Expected<Experiment> rerunWith(CheckContext &context, const Finding &finding,
                                     const Witness &values);

} // namespace dcu
