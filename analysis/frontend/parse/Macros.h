#pragma once

#include "analysis/frontend/parse/Flags.h"
#include "analysis/frontend/parse/Prelude.h"

#include <string>

namespace dcu {

/// The directives that come between the prelude and the file: the macros of the compiler that the
/// file expects and of its target, then the user's macros and forced includes.
std::string commandLineHeader(const Flags &flags, Dialect dialect, const Target &target, Pass pass);

/// Where the directives in `text` that mention `macro` start.
std::vector<const char *> directivesNaming(llvm::StringRef text, llvm::StringRef macro);

/// Whether a directive in `text` mentions `macro`.
bool isTestedIn(llvm::StringRef text, llvm::StringRef macro);

/// Whether a directive in `text` names a macro that only the device pass defines.
bool testsDeviceMacro(llvm::StringRef text, Dialect dialect);

} // namespace dcu
