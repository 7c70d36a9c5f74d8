#pragma once

#include "analysis/frontend/parse/SourceText.h"

#include <string>

namespace dcu {

/// The text with the spellings that other compilers accept and Clang does not put right, such as
/// `kernel << <grid, block >> > ()`. Everything else keeps its line and column.
std::string respellForClang(SourceText source);

} // namespace dcu
