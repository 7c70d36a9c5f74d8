#pragma once

#include "analysis/model/Launch.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

/// A launch of any shape with any arguments. It has no run yet.
Launch *standInFor(const clang::FunctionDecl &kernel);

/// `launch`, for the template that `form` is made from. The sizes of the template's types are
/// not known, so it has no buffer of a known size, and gives no proof.
Launch *launchOfTemplate(const Launch &launch, const clang::FunctionDecl &form);

} // namespace dcu
