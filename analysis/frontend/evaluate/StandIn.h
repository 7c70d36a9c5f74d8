#pragma once

#include "analysis/model/Launch.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

/// A launch of any shape with any arguments. It has no run yet.
Launch *standInFor(const clang::FunctionDecl &kernel);

} // namespace dcu
