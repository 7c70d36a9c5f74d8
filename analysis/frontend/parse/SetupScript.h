#pragma once

// What a PyTorch extension's `setup.py` says about its sources. The script is read and never run:
// only its string literals count, and the variables that are set to them at the top level.

#include "analysis/frontend/parse/Flags.h"

namespace dcu {

constexpr llvm::StringLiteral SetupScriptName = "setup.py";

/// Adds the flags with which the nearest script in `folders` builds `source` for `target`.
void addExtensionFlags(Flags &flags, llvm::StringRef source, llvm::ArrayRef<std::string> folders,
                       const Target &target, Dependencies &dependencies);

/// Every `-D` and include folder that `script` mentions, under whatever condition.
std::vector<std::string> flagsInSetupScript(llvm::StringRef script, llvm::StringRef folder);

/// The files that the script at `path` names in its extensions.
std::vector<std::string> sourcesInSetupScript(llvm::StringRef path);

} // namespace dcu
