#pragma once

#include "tool/lint/LintResult.h"

namespace dcu {

/// Whether a launch in one file may go to the kernel of another.
using JoinFilter = llvm::function_ref<bool(const LintedFile &launcher, const LintedFile &definer,
                                           llvm::StringRef kernelKey)>;

/// Adds each launch of a kernel that its file only declares to the request of the nearest file
/// that defines it; if two are equally near, to neither. Returns the files to analyse again.
std::vector<LintedFile *> joinLaunches(std::vector<LintedFile> &files, JoinFilter mayJoin);

/// Keeps a finding about a timer around another file's function only if the nearest definition of
/// that function leaves work running.
void joinWaits(std::vector<LintedFile> &files);

} // namespace dcu
