#pragma once

#include "analysis/model/Launch.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dcu {

/// A launch of any shape with any arguments. It has no run yet.
Launch *standInFor(const clang::FunctionDecl &kernel);

/// `launch`, for the template that its kernel is a form of. The sizes of the template's types are
/// not known, so it has no buffer of a known size, and gives no proof.
Launch *launchOfTemplate(const Launch &launch);
/// The arguments that make `form` of a template. Those that are no integers do not exist.
std::vector<Expr> templateNumbersOf(const clang::FunctionDecl &form);

} // namespace dcu
