#pragma once

#include "tool/lint/Inputs.h"
#include "tool/lint/Scheduler.h"

namespace dcu {

/// Analyses a run's files, then again those that learn something from the others.
///
/// A file that another input includes is read through that input, which gives it its macros,
/// types and launches. It is analysed alone only if no input turns out to read it.
std::vector<LintedFile> analyzeInputs(const Inputs &inputs, Scheduler &scheduler);

} // namespace dcu
