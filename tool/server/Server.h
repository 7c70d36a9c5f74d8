#pragma once

#include "tool/lint/Scheduler.h"

namespace dcu {

/// Speaks the Language Server Protocol on standard input and output until the client leaves.
/// Returns whether it said `shutdown` first.
bool serve(const Options &options, const Analyzer &analyzer);

} // namespace dcu
