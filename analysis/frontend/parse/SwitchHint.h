#pragma once

#include "analysis/frontend/parse/SyntaxTree.h"

namespace dcu {

/// For a name that is undeclared because `#ifdef GPU` left its definition out, a line that ends in
/// "try -DGPU". Empty if there is no such name.
std::string switchHint(const SyntaxTree &tree);

} // namespace dcu
