#pragma once

#include "analysis/frontend/parse/CompileOptions.h"

#include "llvm/ADT/StringRef.h"

namespace dcu {

/// Does in this process the work that parsing `path` shares with parsing other files: it loads or
/// builds the precompiled headers and reads the compile database. Call it before forking the
/// file's worker. It parses no user code, reports no problem, and is quick when all is ready.
void warmUpFor(llvm::StringRef path, const CompileOptions &options);

} // namespace dcu
