#pragma once

// A kernel that is written for 32 lanes is mended as a whole, in one of two ways. If it counts
// lanes by `warpSize`, its masks and ballots get 64 bits. Otherwise each half of a wavefront goes
// on as a warp of its own: shuffles get a width, masks name the thread's half, and ballots are
// shifted down. Either way the kernel does on a wave of 32 what it did.

#include "checks/support/CheckContext.h"
#include "fixes/WaveCalls.h"

namespace dcu {

class WaveFixes {
public:
  WaveFixes(const Syntax &syntax, CheckContext &context);

  std::optional<Fix> fixFor(const LaunchView &view);

private:
  struct Kernel {
    const LaunchView *view = nullptr;
    std::vector<WaveCall> calls;
    std::vector<const Word *> warpSizes;
    /// Its edits if it is to work on whole waves.
    std::optional<std::vector<Edit>> wideEdits;
    /// Nothing in it is for 32 lanes.
    bool isRightAsItIs = false;
  };

  static bool shareCode(const Kernel &a, const Kernel &b);
  void splitWaves(const Kernel &kernel, Fix &fix) const;
  void replaceMask(const WaveCall &call, const std::string &mask, Fix &fix) const;
  std::string firstLaneAt(const Word &word) const;

  WaveCalls source;
  /// Some block in the file has more than one row of threads.
  const bool hasRows;
  std::vector<Kernel> kernels;
};

} // namespace dcu
