#pragma once

#include "analysis/frontend/evaluate/source/SourceIndex.h"

namespace dcu {

/// Whether `type` is one of CUB's classes through which all threads of a block work together, in a
/// storage that they share. It need not be instantiated.
bool isBlockCollective(SourceIndex &index, clang::QualType type);

} // namespace dcu
