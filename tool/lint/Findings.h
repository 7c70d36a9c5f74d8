#pragma once

#include "tool/lint/Inputs.h"
#include "tool/lint/LintResult.h"
#include "tool/lint/Sources.h"

namespace dcu {

/// Makes `result.findings` of the raw ones in `result.files`: drops those that the whole run
/// disproves or that the user turned off, merges duplicates, sorts them and gives fingerprints.
/// Notes are kept only where `strict` is set.
llvm::Error collectFindings(LintResult &result, const Inputs &inputs, bool subset,
                            SettingsFinder &settings, Sources &sources);

} // namespace dcu
