#pragma once

#include "analysis/frontend/parse/SyntaxTree.h"

namespace dcu {

/// Parses the host pass. If that gives errors which another setting may cure, it tries the setting,
/// and keeps it in `compilation` or `job` if there are then fewer errors:
///  - the macros and include folders of the project's build files;
///  - C++20, when no standard was named and the file uses that one;
///  - no standard headers but the file's own. The common ones are read ahead of the file, as
///    precompiled they cost next to nothing, but their names may clash with the file's
///    (`using namespace std; int count;`);
///  - a switch for the GPU that an undeclared name is defined under, and `int` for the undeclared
///    types that are used as one. No proof rests on those guesses.
llvm::Expected<std::unique_ptr<SyntaxTree>> parseWithRepairs(Compilation &compilation,
                                                             CompileJob &job);

/// The device's pass, for a newer architecture if the default one leaves a kernel all but empty.
llvm::Expected<std::unique_ptr<SyntaxTree>> parseForDevice(Compilation &compilation,
                                                           CompileJob &job);

} // namespace dcu
