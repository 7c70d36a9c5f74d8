#pragma once

#include "tool/lint/SourceTree.h"

#include <set>

namespace dcu {

/// The GPU source files that seem to make one program with `files`: those that define a kernel,
/// a function or a constructor that these use, or use one that these define, and so on.
///
/// It goes by names alone, as it only chooses what to analyse; the analysis does the joining. The
/// direct partners are always taken, and those further off while there are few.
std::set<std::string> linkedTo(const std::set<std::string> &files, const SourceTree &tree);

} // namespace dcu
