#pragma once

#include "analysis/model/FileReport.h"

namespace dcu {

/// Adds to `report` what the same file gave for `target`. A finding that both have stays one, and
/// an access gets its worst verdict.
void addTarget(FileReport &report, FileReport other, const std::string &target);

} // namespace dcu
