#pragma once

#include "analysis/frontend/parse/Flags.h"

namespace dcu {

/// The include folders and macros that the build files in `folder` mention.
///
/// Nothing is run and no condition is evaluated, so these are hints: they are taken up only for a
/// header or a name that is otherwise missing. Words with variables that are not plainly set in
/// the same file are left out.
Flags readBuildFiles(llvm::StringRef folder, Dependencies &dependencies);

/// Whether `path` has the name of such a file.
bool isBuildFilePath(llvm::StringRef path);

} // namespace dcu
