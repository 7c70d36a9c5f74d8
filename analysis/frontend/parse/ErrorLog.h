#pragma once

#include "clang/Basic/Diagnostic.h"

#include <set>
#include <string>
#include <vector>

namespace dcu {

/// Sorts Clang's errors by what they mean for the analysis. Many mean nothing: the tree is whole
/// after an inline PTX constraint that amdgcn lacks, or a failed `static_assert`.
class ErrorLog : public clang::DiagnosticConsumer {
public:
  struct Error {
    /// In the user's file. For an error in a library's template, where the user instantiated it.
    clang::SourceLocation location;
    std::string message;
  };

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override;

  /// The errors after which the tree may lack something.
  std::vector<Error> errors;
  /// Those of them that make Clang pass over text, as an unterminated comment does.
  std::vector<Error> swallowers;
  /// `#error` directives. They drop nothing, but show that a macro is missing.
  std::vector<Error> objections;
  /// The names that were used and never declared.
  std::set<std::string> undeclaredNames;
  /// The undeclared types whose values are counted with, or are converted to or from an index.
  std::set<std::string> integerTypes;
  /// Those that have members, or are used with real numbers.
  std::set<std::string> otherTypes;
  /// Set when a limit on nesting stopped the parse.
  std::string limitPassed;
  /// An error may come from a library's name that the file did not ask for.
  bool mayClashWithLibrary = false;
  bool refusedDeviceLaunch = false;

private:
  void handleError(const clang::Diagnostic &info);
  void handleNote(const clang::Diagnostic &info);
  void noteUseOfTypes(const clang::Diagnostic &info);

  unsigned lastError = 0;
  /// The message of an error outside user code, until a note leads to user code.
  std::string unplaced;
};

} // namespace dcu
