#pragma once

#include "analysis/model/KernelVerdict.h"
#include "analysis/model/Target.h"
#include "analysis/model/Timeline.h"
#include "analysis/model/Unportable.h"

#include <functional>
#include <map>
#include <set>

namespace dcu {

/// A kernel that may be launched or instantiated in a way that no `Launch` stands for.
struct Unfollowed {
  std::string kernelName;
  const Origin *origin = nullptr;
  /// Launches of any shape with any arguments, which together stand for those. The template
  /// itself stands for many instantiations.
  std::vector<const Launch *> standIns;
  /// Unless those cover them, the accesses of its instantiations that no launch was followed into,
  /// by the place of the kernel.
  std::map<Place, std::vector<const Place *>> unevaluated;
};

/// The model of one file. What it points to lives in the current `Arena`.
struct Program {
  std::string file;
  Target target;
  bool compiledByDtk = false;
  /// The file says `cuda` where another would say `hip`.
  bool usesCudaNames = false;
  /// It calls `cudaFuncSetAttribute`, or has code that was not read.
  bool maySetKernelAttributes = false;
  /// The value of `--gpu-max-threads-per-block`.
  std::optional<unsigned> maxThreadsPerBlock;

  /// Every kernel in the source, with a verdict only on what no evaluation can reach.
  std::vector<KernelVerdict> kernels;
  std::vector<Timeline> timelines;
  /// Those of the timelines, those of other files, and stand-ins for kernels that have none.
  std::vector<const Launch *> launches;
  /// Each stands for the launches of one kernel that were past a budget, that device code makes, or
  /// that are switched off. They get verdicts only.
  std::vector<const Launch *> covers;
  std::vector<Unfollowed> unfollowed;
  /// Launches of any shape, with any arguments, of the forms of one kernel that have these keys;
  /// none if they are past a budget.
  /// They are evaluated when they are first asked for, which needs the file's syntax tree.
  std::function<std::vector<const Launch *>(const std::set<std::string> &)> standInsFor;
  std::vector<Unportable> unportable;
  /// Each place where evaluation reached a `Limit`.
  std::vector<const Origin *> exhaustedBudgets;

  bool makes(Buffer::Kind kind) const {
    return llvm::any_of(timelines, [&](const Timeline &timeline) {
      return llvm::any_of(timeline.events, [&](const HostEvent &event) {
        return event.buffer && event.buffer->kind == kind;
      });
    });
  }
};

} // namespace dcu
