#pragma once

#include "analysis/frontend/parse/Dependencies.h"
#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/model/Target.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>
#include <vector>

namespace dcu {

/// What hipcc, dcc, nvcc or Clang command lines say about how to read a file.
///
/// Real commands hold much that upstream Clang rejects (`--offload-arch=gfx928`, `-gencode`,
/// `-mllvm -support-768-vgprs=true`), and some that would make it write files or load plug-ins.
/// So no flag is passed on: the few that matter are understood here, and the rest are dropped.
struct Flags {
  struct Macro {
    /// `NAME`, `NAME=value` or `NAME(x)=value`.
    std::string text;
    bool undefine = false;
  };

  /// A flag that follows `-Xarch_SCOPE`.
  struct Scoped {
    std::string scope;
    std::string flag;
    std::string folder;
  };

  /// All paths are absolute, but for forced includes that are left to the search path.
  std::vector<std::string> includeFolders;
  std::vector<std::string> systemIncludeFolders;
  std::vector<std::string> forcedIncludes;
  std::vector<Macro> macros;
  /// The year of the C++ standard, as in `-std=c++17`.
  std::optional<unsigned> standard;

  std::optional<Dialect> dialect;
  /// Of several gfx architectures, a DCU's, or else one with wavefronts of 64.
  std::optional<Target> target;
  /// The value of `__CUDA_ARCH__` that `-arch` or `-gencode` asks for.
  std::optional<unsigned> cudaArchitecture;
  std::optional<unsigned> maxThreadsPerBlock;
  bool compiledByDtk = false;
  std::set<std::string> unknownTargets;
  std::vector<Scoped> scoped;

  /// Every flag as it was given, with response files expanded, without inputs and outputs.
  std::vector<std::string> verbatim;

  /// Takes in `arguments`, whose paths are relative to `folder`.
  void add(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder,
           Dependencies &dependencies);
  /// Takes in the `scoped` flags that hold for `chosen`, and drops the others.
  void takeScopedFlags(const Target &chosen, Dependencies &dependencies);
  /// Takes in what the name or the path of the compiler tells.
  void addCompiler(llvm::StringRef path);
};

/// Splits a command line as a POSIX shell would, expanding nothing.
std::vector<std::string> splitCommand(llvm::StringRef command);

} // namespace dcu
