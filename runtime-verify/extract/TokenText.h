#pragma once

// The extract is printed from the tokens that the parser saw, not copied from the files. So the
// user's macros, includes and flags are already resolved, and an access inside a macro's body can
// be wrapped like any other.

#include "clang/Basic/SourceLocation.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace dcu {

/// Token indices; `last` is included.
struct TokenSpan {
  unsigned first = 0;
  unsigned last = 0;

  auto operator<=>(const TokenSpan &) const = default;
};

/// Changes that are made while tokens are printed.
struct TokenEdits {
  struct Wrap {
    TokenSpan span;
    std::string before;
    std::string after;
  };

  /// Of two wraps of one span, the later is the outer.
  std::vector<Wrap> wraps;
  /// Spans that are printed as other text, by their first token.
  std::map<unsigned, std::pair<unsigned, std::string>> replacements;

  void replace(TokenSpan span, std::string text) {
    replacements[span.first] = {span.last, std::move(text)};
  }
};

class TokenText {
public:
  TokenText(const clang::ASTContext &context, llvm::ArrayRef<clang::Token> tokens);

  unsigned size() const { return tokens.size(); }
  const clang::Token &operator[](unsigned index) const { return tokens[index]; }
  llvm::StringRef spelling(unsigned index) const { return spellings[index]; }

  /// Empty unless the range is in user code.
  std::optional<TokenSpan> spanOf(clang::SourceRange range) const;

  /// The tokens on one line.
  std::string plain(TokenSpan span) const;

  /// The tokens on their own lines, with `#line` directives so that errors name the user's file.
  std::string print(TokenSpan span, const TokenEdits &edits) const;

private:
  std::optional<unsigned> indexOf(clang::SourceLocation location) const;
  bool needsSpaceBefore(unsigned index) const;

  const clang::ASTContext &context;
  llvm::ArrayRef<clang::Token> tokens;
  std::vector<std::string> spellings;
  llvm::DenseMap<clang::SourceLocation, unsigned> indices;
};

/// What the `#line` directives of printed text call a file.
std::string nameInExtract(llvm::StringRef path);

} // namespace dcu
