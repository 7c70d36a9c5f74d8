#pragma once

#include "analysis/frontend/parse/Parse.h"

#include "llvm/ADT/DenseMap.h"

namespace dcu {

/// Finds the code that error recovery has left out of the syntax tree. Clang reports no error for a
/// statement that only uses a broken declaration, so the tokens are asked as well.
class DroppedCode {
public:
  explicit DroppedCode(const ParsedPass &pass);

  /// What was dropped strictly between two tokens; empty if nothing was.
  std::string between(clang::SourceLocation after, clang::SourceLocation before) const;
  /// A place in `range` where a broken declaration is named, of which the tree shows nothing.
  std::optional<clang::SourceLocation> lostMentionIn(clang::SourceRange range) const;
  /// All such places, as file locations.
  std::vector<clang::SourceLocation> lostMentions() const;

private:
  llvm::StringRef textWithError(clang::SourceLocation after, clang::SourceLocation before) const;
  /// The tokens there, if they hold a name and then the end of a statement.
  llvm::ArrayRef<clang::Token> statementsBetween(clang::SourceLocation after,
                                                 clang::SourceLocation before) const;

  const ParsedPass &pass;
  std::vector<clang::FileIDAndOffset> errors;
  llvm::DenseMap<clang::SourceLocation, unsigned> tokenAt;
  /// Positions among the tokens, in order.
  std::vector<unsigned> mentions;
};

} // namespace dcu
