#pragma once

#include "analysis/model/Finding.h"

#include <string>
#include <vector>

namespace dcu {

enum class FileStatus { Analyzed, Partial, Failed };

/// A launch of a kernel that its file only declares, for the file that defines it.
struct ExternalLaunch {
  /// Matches an entry of the defining file's `FileReport::exportedKernels`.
  std::string kernelKey;
  /// The launch's shape, arguments and host facts, as text that only the analysis reads.
  std::string encoded;
};

/// All that the analysis of one file yields.
struct FileReport {
  std::string path;
  FileStatus status = FileStatus::Analyzed;
  unsigned kernels = 0;
  unsigned launches = 0;
  unsigned lostLaunches = 0;
  /// Questions that the solver gave up on. No finding rests on them.
  unsigned undecided = 0;
  std::vector<std::string> reasons;
  std::vector<Finding> findings;

  /// Keys of the kernels defined here that other files can launch.
  std::vector<std::string> exportedKernels;
  std::vector<ExternalLaunch> externalLaunches;
  /// Kernels that this file launches or takes the address of: see `Finding::unlessLaunched`.
  std::vector<std::string> launchedKernels;

  /// The files that were read, and the paths whose absence mattered. The report holds while
  /// these stay as they are.
  std::vector<std::string> filesRead;
  std::vector<std::string> filesAbsent;
};

} // namespace dcu
