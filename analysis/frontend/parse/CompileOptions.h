#pragma once

#include "analysis/model/Target.h"

#include <string>
#include <vector>

namespace dcu {

/// How the user asked for source files to be read.
struct CompileOptions {
  Target target;
  /// The rest of a list of targets. The engine analyses the file once for each.
  std::vector<Target> otherTargets;
  /// `-I`, `-D` and all after `--`, as hipcc, dcc or nvcc would take them.
  std::vector<std::string> flags;
  /// The folder of `compile_commands.json` (`-p`). When empty, one is looked for.
  std::string buildDirectory;
  /// A real ROCm, DTK or CUDA installation to use instead of the bundled headers (`--sdk`).
  std::string sdkDirectory;
  /// Where precompiled headers are kept. When empty or not writable, none are kept.
  std::string cacheDirectory;
  bool usePrecompiledHeaders = true;
};

} // namespace dcu
