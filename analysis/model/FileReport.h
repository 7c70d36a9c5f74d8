#pragma once

#include "analysis/model/Finding.h"
#include "analysis/model/KernelVerdict.h"

#include <string>
#include <vector>

namespace dcu {

enum class FileStatus { Analyzed, Partial, Failed };

/// A launch of a kernel that its file only declares, for the file that defines it. A call of a
/// host function that is handed its grid travels in the same way.
struct ExternalLaunch {
  /// Matches an entry of the defining file's `FileReport::exportedKernels`.
  std::string kernelKey;
  /// The launch's shape, arguments and host facts, as text that only the analysis reads.
  std::string encoded;
};

/// A host function that other files can call.
struct ExportedFunction {
  std::string key;
  /// Device work that may still be running when it returns; not valid if there is none.
  Place unwaitedWork;
};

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
  /// Questions that the solver gave up on. No finding rests on them.
  unsigned undecided = 0;
  std::vector<std::string> reasons;
  std::vector<Finding> findings;
  std::vector<KernelVerdict> kernelVerdicts;

  /// Keys of the kernels, and of such host functions, that are defined here for other files.
  std::vector<std::string> exportedKernels;
  std::vector<ExternalLaunch> externalLaunches;
  std::vector<ExportedFunction> exportedFunctions;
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

/// Makes `finding` unconditional if `definer` shows that its `ifUnwaitedIn` holds.
inline void settleWait(Finding &finding, const FileReport &definer) {
  for (const ExportedFunction &function : definer.exportedFunctions) {
    if (function.key == finding.ifUnwaitedIn && function.unwaitedWork.valid()) {
      finding.notes.push_back({function.unwaitedWork, "started here, and not waited for"});
      finding.ifUnwaitedIn.clear();
    }
  }
}

} // namespace dcu
