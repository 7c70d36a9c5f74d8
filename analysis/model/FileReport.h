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

/// One of NVIDIA's libraries that a file includes.
struct LibraryUse {
  std::string name;
  /// What takes its place on a DCU.
  std::string counterpart;
  Place place;
};

struct LaunchedBlock {
  Place launch;
  std::string kernel;
  /// 0 unless it is a constant.
  int64_t threads = 0;
  unsigned wavefront = 0;
};

/// One launch with which `verify` can run a kernel, whether or not it has a finding.
struct RunPlan {
  /// An access whose address or guard is not known from the source, and the buffer that it is
  /// loaded from, if it is.
  struct DataUse {
    Place access;
    std::string buffer;
  };

  std::string kernel;
  /// See `KernelVerdict::place`.
  Place place;
  /// Not valid if no launch is in view.
  Place launch;
  Witness values;
  Experiment experiment;
  std::vector<DataUse> dataUses;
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
  /// Mistakes in how the file is compiled, which leave it readable.
  std::vector<std::string> warnings;
  std::vector<LibraryUse> libraries;
  std::vector<Finding> findings;
  std::vector<KernelVerdict> kernelVerdicts;
  std::vector<LaunchedBlock> blocks;
  /// Only under `AnalysisRequest::plansRuns`.
  std::vector<RunPlan> plans;

  FileSummary summary;
  /// Kernels that this file launches or takes the address of: see `Finding::unlessLaunched`.
  std::vector<std::string> launchedKernels;
  /// See `Finding::unlessStreamsBlock`.
  bool makesBlockingStream = false;
  bool makesNonBlockingStream = false;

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
