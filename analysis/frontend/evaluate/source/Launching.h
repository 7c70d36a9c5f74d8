#pragma once

#include "analysis/frontend/evaluate/source/SourceIndex.h"

namespace dcu {

/// Whether `node` names a kernel, or a function that launches one.
bool mayLaunch(SourceIndex &index, const clang::Stmt *node);

} // namespace dcu
