#pragma once

#include "analysis/model/FileReport.h"

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace dcu {

/// Notes where the user's macros are used, if their files have suppression comments.
///
/// A finding in a macro's body is placed at the outermost use, so it cannot tell which of the
/// nested macros it came from. An inner one therefore counts only if those around it have no
/// subscript or launch of their own: a comment on `INDEX` does not speak for `out[INDEX]`.
class MacroUses : public clang::PPCallbacks {
public:
  explicit MacroUses(const clang::SourceManager &sources) : sources(sources) {}

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange use, const clang::MacroArgs *) override;

  std::vector<MacroUse> placed(const clang::ASTContext &context) const;

private:
  bool hasComments(clang::FileID file);

  const clang::SourceManager &sources;
  llvm::DenseMap<clang::FileID, bool> commentedFiles;
  /// The names in macros' bodies that do not count.
  llvm::DenseSet<clang::SourceLocation> outweighed;
  /// A use, and its definition.
  std::vector<std::pair<clang::SourceRange, clang::SourceRange>> uses;
};

} // namespace dcu
