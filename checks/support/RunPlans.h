#pragma once

#include "analysis/model/FileReport.h"
#include "checks/support/CheckContext.h"

namespace dcu {

/// For each kernel, its first launches at a size that is round and at one that is not.
std::vector<RunPlan> planRuns(CheckContext &context);

} // namespace dcu
