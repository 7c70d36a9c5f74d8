#pragma once

// The documentation and the other texts that are built into the program.

#include "checks/Catalog.h"
#include "tool/options/Options.h"

namespace dcu {

/// By its path in the source tree. Empty if there is none.
llvm::StringRef embeddedFile(const llvm::Twine &path);

/// Markdown.
llvm::StringRef checkPage(const CheckInfo &check, Language language = Language::English);

/// One line.
llvm::StringRef checkSummary(const CheckInfo &check, Language language = Language::English);

} // namespace dcu
