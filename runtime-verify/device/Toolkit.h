#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace dcu {

enum class Toolkit { Hip, Cuda };

/// The name of its back end.
llvm::StringRef nameOf(Toolkit toolkit);

/// What the toolkit's compiler is given for an extract: the user's flags that bear on a kernel,
/// in that compiler's spelling. One that a shell could misread is left out, since hipcc and nvcc
/// pass their arguments through one; the extract's macros are expanded already.
std::vector<std::string> flagsFor(Toolkit toolkit, const PreparedExperiment &prepared);

} // namespace dcu
