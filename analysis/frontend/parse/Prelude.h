#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
} // namespace clang

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace dcu {

enum class Pass { Host, Device };

/// What Clang reads ahead of a file, and the settings that it reads it with. None of the user's
/// macros or include folders touch it, so one precompiled header serves many projects.
struct Prelude {
  Pass pass = Pass::Host;
  unsigned standard = 17;
  unsigned wavefront = 64;
  /// Also the common standard headers. That is faster, but shows names the file did not ask for.
  bool withStandardLibrary = false;
  /// Leave out the bodies of library functions that are not needed to compile their callers.
  bool skipLibraryBodies = false;
  /// The include folder of a real HIP installation, which then replaces the bundled headers.
  std::string sdkIncludeFolder;

  /// The absolute path of the header.
  std::string header() const;
  /// The options for `clang -cc1`, without the input and the header.
  std::vector<std::string> arguments() const;
  /// The folders of the system's and the SDK's headers.
  std::vector<std::string> libraryFolders() const;
};

/// A compiler for `clang -cc1 arguments...` that sees `files`, and reports to `diagnostics`.
llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
makeCompiler(const std::vector<std::string> &arguments,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
             clang::DiagnosticConsumer &diagnostics);

} // namespace dcu
