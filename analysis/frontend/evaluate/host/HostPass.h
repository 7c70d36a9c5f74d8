#pragma once

#include "analysis/frontend/evaluate/host/HostFile.h"
#include "analysis/frontend/evaluate/host/HostRecorder.h"

namespace dcu {

/// What the host code of one file does.
struct HostResult {
  std::vector<Timeline> timelines;
  std::vector<FoundLaunch> launches;
  std::vector<UnfollowedCall> unfollowed;
  /// The kernels that have a launch in code which some evaluation could not get to.
  llvm::DenseSet<llvm::StringRef> ruledOutKernels;
  /// Why the file is not analysed in full, in words.
  std::vector<std::string> problems;
  bool asksForWaveSize = false;
};

/// Evaluates the functions that nothing in the file calls, and those that other files call, with
/// their arguments. Fills in what `file.summary` says of host functions and variables.
HostResult evaluateHost(HostFile &file);

} // namespace dcu
