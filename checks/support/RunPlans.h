#pragma once

#include "analysis/model/FileReport.h"
#include "checks/support/CheckContext.h"

namespace dcu {

/// For each kernel, its first launches at a size that is round and at one that is not. After
/// all those come launches with small values, which count as guessed.
std::vector<RunPlan> planRuns(CheckContext &context);

/// Gives memory whose size is not in view as much as the kernel needs.
void sizeOpenMemory(CheckContext &context, const LaunchView &view, const Scenario &scenario,
                    Experiment &experiment);

} // namespace dcu
