#pragma once

#include "runtime-verify/extract/Prepare.h"
#include "runtime-verify/extract/Reach.h"

namespace dcu {

/// Adds to the extract the device functions that `reach` calls and that one of `files` defines, and
/// so on. There is no link line, so the file that is nearest to the kernel's is taken.
void linkOtherFiles(const Reach &reach, llvm::ArrayRef<Surroundings::File> files,
                    PreparedExperiment &prepared);

/// Enters the user's files that hold the functions of `reach`.
void nameFiles(const Reach &reach, Extract &extract);

} // namespace dcu
