#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"
#include "runtime-verify/experiment/Verdict.h"

namespace dcu {

/// The verdict that follows from what a run saw. The caller names the back end.
Verdict judge(const PreparedExperiment &prepared, const Observation &observation);

} // namespace dcu
