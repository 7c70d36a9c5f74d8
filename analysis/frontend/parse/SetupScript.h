#pragma once

// What the scripts that build a PyTorch extension say about its sources. Only their literals count,
// and the variables that are set to them at the top level.

#include "analysis/frontend/parse/Flags.h"

namespace dcu {

constexpr llvm::StringLiteral SetupScriptName = "setup.py";
/// As the name in a `HeaderSearch`, it stands for `scriptsIn` that folder.
constexpr llvm::StringLiteral AnyScript = "*.py";

/// Adds the flags with which the nearest script in `folders` builds `source` for `target`.
void addExtensionFlags(Flags &flags, llvm::StringRef source, llvm::ArrayRef<std::string> folders,
                       const Target &target, Dependencies &dependencies);

/// Every `-D` and include folder that the script `text` mentions, under whatever condition.
std::vector<std::string> flagsInSetupScript(llvm::StringRef text, llvm::StringRef folder);

std::vector<std::string> scriptsIn(llvm::StringRef folder);
/// The flags of the first script in `folder` that builds `source` by `cpp_extension.load`.
std::vector<std::string> flagsOfLoader(llvm::StringRef source, llvm::StringRef folder,
                                       Dependencies &dependencies);

/// The files that the script at `path` names in its extensions.
std::vector<std::string> sourcesInSetupScript(llvm::StringRef path);

} // namespace dcu
