#pragma once

#include "checks/support/CheckContext.h"
#include "fixes/Syntax.h"

namespace dcu {

/// The size that the grid of `view` was rounded from on `axis`, a thread for each element.
std::optional<Rounding> extentOfGrid(Solver &solver, const LaunchView &view, unsigned axis);

/// Whether the launch may have threads at `limit` or past it on `axis`.
bool mayPass(Solver &solver, const LaunchView &view, unsigned axis, Expr limit);

/// How `kernel` can name the size of the data on `axis` in the first of `views`: a parameter or a
/// constant. Makes `fix` unsafe unless the name means that in all of them, and not by chance.
std::optional<std::string> nameOfBound(Fix &fix, const Syntax &syntax,
                                       const clang::FunctionDecl &kernel, Solver &solver,
                                       llvm::ArrayRef<const LaunchView *> views, unsigned axis);

/// How many parameters and variables of `kernel` are called `name`.
size_t countLocals(const Syntax &syntax, const clang::FunctionDecl &kernel, llvm::StringRef name);

} // namespace dcu
