#pragma once

#include "analysis/model/Finding.h"
#include "analysis/model/KernelVerdict.h"
#include "analysis/model/Summary.h"

#include <string>
#include <vector>

namespace dcu {

enum class FileStatus { Analyzed, Partial, Failed };

struct MacroUse {
  Place use;
  Place definition;

  auto operator<=>(const MacroUse &) const = default;
};

/// A header that was looked for in every folder under `folder`.
struct HeaderSearch {
  std::string folder;
  std::string name;

  auto operator<=>(const HeaderSearch &) const = default;
};

/// All that the analysis of one file yields.
struct FileReport {
  std::string path;
  FileStatus status = FileStatus::Analyzed;
  unsigned kernels = 0;
  unsigned launches = 0;
  unsigned lostLaunches = 0;
  unsigned compileErrors = 0;
  /// Questions that the solver gave up on. No finding rests on them.
  unsigned undecided = 0;
  std::vector<std::string> reasons;
  std::vector<Finding> findings;
  std::vector<KernelVerdict> kernelVerdicts;

  FileSummary summary;
  /// Kernels that this file launches or takes the address of: see `Finding::unlessLaunched`.
  std::vector<std::string> launchedKernels;

  /// The files that were read, and the paths whose absence mattered. The report holds while
  /// these stay as they are.
  std::vector<std::string> filesRead;
  std::vector<std::string> filesAbsent;
  /// What they found is in `filesRead`.
  std::vector<HeaderSearch> headerSearches;
  /// Those whose definitions may have suppression comments.
  std::vector<MacroUse> macroUses;
};

} // namespace dcu
