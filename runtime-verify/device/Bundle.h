#pragma once

// A bundle is a folder that needs only a toolkit's compiler and `sh`:
//
//     run.sh, harness/    the same in every bundle
//     1/, 2/, ...         one experiment each: generated headers, flags, and later its results
//
// The device back ends work on a temporary one, and `--emit` writes one to keep.

#include "runtime-verify/experiment/Backend.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace dcu {

/// Changes whenever an older dcu-lint could misread a bundle. Every earlier version is read.
constexpr int BundleVersion = 2;

/// Whether the probes can observe it.
bool deviceCanAnswer(Question question);

/// Writes `run.sh` and the harness.
llvm::Error writeHarness(llvm::StringRef bundle);

/// Fails for a question that the probes cannot answer.
llvm::Error writeExperiment(llvm::StringRef folder, const PreparedExperiment &prepared,
                            const RunLimits &limits);

/// Writes an experiment that only finds out whether a device answers.
llvm::Error writeDeviceCheck(llvm::StringRef folder, const CompileOptions &compile);

} // namespace dcu
