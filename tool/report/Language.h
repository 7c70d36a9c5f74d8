#pragma once

// Findings are worded, cached and fingerprinted in English, and translated when they are shown.
// `zh-CN.txt` has a pattern for each sentence, and says at its top how holes are written.

#include "tool/lint/LintResult.h"
#include "tool/options/Options.h"

namespace dcu {

/// `text` itself if the catalog has no pattern for it.
std::string translate(llvm::StringRef text, Language language);

/// All that `result` says in words.
LintResult translate(LintResult result, Language language);

/// For the lines that start with `dcu-lint: `.
std::string translateLines(llvm::StringRef lines, Language language);

} // namespace dcu
