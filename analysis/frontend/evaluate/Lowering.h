#pragma once

#include "analysis/frontend/parse/Parse.h"
#include "analysis/model/FileReport.h"
#include "analysis/model/Program.h"

namespace dcu {

/// Evaluates the host code of `parsed`, and each kernel for each of its launches, into the current
/// arena. Fills in what `report` says about kernels, launches and what could not be read.
/// `overrides` replaces the constants that the host variables of those names are given.
Program lowerToModel(const ParsedFile &parsed, const Imports &imports, const Witness &overrides,
                     FileReport &report);

} // namespace dcu
