#pragma once

#include "analysis/frontend/parse/CompileOptions.h"
#include "analysis/frontend/parse/Flags.h"
#include "analysis/frontend/parse/HeaderFinder.h"
#include "analysis/frontend/parse/Prelude.h"

#include "llvm/Support/Error.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class FrontendAction;
} // namespace clang

namespace dcu {

class UserSources;

/// One run of Clang on a `Compilation`.
struct CompileJob {
  Pass pass = Pass::Host;
  /// Compiled in place of the file's own text, as if it were at the file's path.
  std::optional<std::string> source;
  /// The text of headers that the source may include, by the name between the angle brackets.
  /// They count as bundled.
  std::map<std::string, std::string> headers;
  /// More options for `clang -cc1`. They must not change how the prelude would be parsed.
  std::vector<std::string> arguments;
  /// See `Prelude`.
  bool withStandardLibrary = false;
  bool skipLibraryBodies = false;
  /// Use the user's SDK, if there is one, for a HIP file.
  bool useSdk = false;
  /// Accept launches from device code, as CUDA does and HIP does not.
  bool launchesFromDevice = false;
};

/// All that decides how one file is read: its flags, dialect and target, and the files it sees.
///
///     auto compilation = Compilation::create(path, options);
///     clang::EmitLLVMOnlyAction action(&context);
///     llvm::Error errors = (*compilation)->run(action, {.pass = Pass::Device, .source = text});
class Compilation {
public:
  /// Fails if the file, or a compile database or SDK that the user named, cannot be read.
  static llvm::Expected<std::unique_ptr<Compilation>> create(llvm::StringRef path,
                                                             const CompileOptions &options);
  /// For source that is in no file, and comes with each job.
  static std::unique_ptr<Compilation> inMemory(const CompileOptions &options, Dialect dialect);
  ~Compilation();

  /// Fails with the first few compile errors, a line each.
  llvm::Error run(clang::FrontendAction &action, const CompileJob &job);

  /// A compiler that is ready for an action. It must not outlive this or `diagnostics`.
  llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
  prepare(const CompileJob &job, clang::DiagnosticConsumer &diagnostics);

  Prelude preludeFor(const CompileJob &job) const;

  /// The `-I`, `-isystem`, `-D`, `-U`, `-include` and `-std` flags, as hipcc and nvcc both take
  /// them. After a run they also lead to the project's headers that were found without a flag.
  std::vector<std::string> portableFlags() const;

  /// Whether any of the user's files that were read so far tests a macro of the device pass.
  bool needsDevicePass() const;

  /// See `ParsedFile::otherTargets`. Of those that the same directives name, only one is there.
  std::vector<Target> otherTargetsTested() const;

  /// Absolute.
  std::string path;
  CompileOptions options;
  /// Those of the compile database, then the user's.
  Flags flags;
  Dialect dialect = Dialect::Hip;
  /// The user's, or else the one that the flags name.
  Target target;

  Dependencies dependencies;
  HeaderFinder headerFinder;
  /// In the order that they were met.
  std::vector<std::string> missingHeaders;
  /// What else was wrong and was passed over, a line each.
  std::vector<std::string> reasons;
  /// The files that should have shaped the parse but could not be read, a line each.
  std::set<std::string> unread;

private:
  Compilation(llvm::StringRef path, const CompileOptions &options);
  void addUserFlags();

  std::unique_ptr<UserSources> sources;
  std::string sdkIncludeFolder;
};

} // namespace dcu
