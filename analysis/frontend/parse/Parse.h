#pragma once

#include "analysis/frontend/parse/CompileOptions.h"
#include "analysis/model/FileReport.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
class SourceManager;
class Token;
} // namespace clang

namespace dcu {

class DroppedCode;

/// The syntax tree of the host or the device pass.
struct ParsedPass {
  clang::ASTContext *context = nullptr;
  /// The user's own top-level declarations in source order, so that nobody has to walk (and so
  /// load) a precompiled header.
  std::vector<clang::Decl *> declarations;
  /// Where user code failed to compile, as file locations. Clang may have dropped the statement.
  std::vector<clang::SourceLocation> errors;
  /// What `#if` and its like left out of user code, each from its first directive.
  std::vector<clang::SourceRange> skipped;
  /// The user's preprocessed tokens.
  llvm::ArrayRef<clang::Token> tokens;
  /// Where OpenACC or OpenMP pragmas move code to the device, as file locations.
  std::vector<clang::SourceLocation> offloads;
  std::shared_ptr<const DroppedCode> dropped;
};

struct ParsedFile {
  ParsedPass host;
  /// Present only when user code tests a macro of the device pass.
  std::optional<ParsedPass> device;

  /// The user's target, or else the one that the compile command names.
  Target target;
  /// If neither names one: the other DCUs for which the user's directives choose other code.
  std::vector<Target> otherTargets;
  bool isCuda = false;
  /// The compile command is DTK's.
  bool compiledByDtk = false;
  /// The value of `--gpu-max-threads-per-block`.
  std::optional<unsigned> maxThreadsPerBlock;
  /// The flags of the compile command and of the user as they were given, without inputs and
  /// outputs.
  std::vector<std::string> commandFlags;

  /// Launches in the host pass's syntax tree, each template and macro expansion counted once.
  unsigned launches = 0;
  /// Launches in the preprocessed tokens that are not in the tree.
  std::vector<Place> lostLaunches;
  /// Kernel definitions in the tokens that are not in the tree, or are invalid there.
  std::vector<Place> lostKernels;
  /// Code that may matter was not read, and may be part of any kernel.
  bool hasSkippedCode = false;
  /// The grid or block of a launch does not compile.
  bool hasBrokenLaunch = false;
  /// Device code launches kernels.
  bool launchesFromDevice = false;
  /// What could not be read, a short line each.
  std::vector<std::string> reasons;
  std::vector<std::string> warnings;
  std::vector<std::string> filesRead;
  std::vector<std::string> filesAbsent;
  std::vector<HeaderSearch> headerSearches;
  std::vector<MacroUse> macroUses;

  bool isPartial() const {
    return hasSkippedCode || hasBrokenLaunch || !lostLaunches.empty() || !lostKernels.empty();
  }
};

/// Parses `path` and calls `use` while the trees are alive. Compile errors are not failures;
/// a file that is missing, unreadable, binary or past a limit is, with a one-line message.
llvm::Error parseFile(llvm::StringRef path, const CompileOptions &options,
                      llvm::function_ref<void(const ParsedFile &)> use);

/// Where the user wrote the tokens of `range`: in a macro's argument if they are all there, else
/// at the macro's use.
Place placeOf(const clang::ASTContext &context, clang::SourceRange range);

/// A macro's tokens count where it is used. False for system, SDK and bundled headers.
bool isUserCode(const clang::SourceManager &sources, clang::SourceLocation location);

/// True for the headers that are embedded in dcu-lint.
bool isBundledCode(const clang::SourceManager &sources, clang::SourceLocation location);

} // namespace dcu
