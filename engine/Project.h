#pragma once

#include "analysis/summary/Join.h"
#include "engine/Engine.h"

namespace dcu {

/// A file that has been analysed by itself.
struct ProjectFile {
  AnalysisRequest *request;
  const FileReport *report;
};

/// Sets the `imports` of each request, and has the files whose imports changed analysed again,
/// until none do. `analyzeAgain` gets positions in `files`, and replaces their reports. A report
/// depends on other files only through its request, so it can be cached by that.
void joinProject(llvm::ArrayRef<ProjectFile> files, const UnreadFiles &unread,
                 llvm::function_ref<void(llvm::ArrayRef<size_t>)> analyzeAgain);

} // namespace dcu
