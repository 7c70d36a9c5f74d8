#include "analysis/frontend/parse/CompiledOut.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

namespace tok = clang::tok;

/// The tokens from some place in a file on, without the preprocessor's directives.
class CodeTokens {
public:
  CodeTokens(const clang::ASTContext &context, clang::SourceLocation start)
      : CodeTokens(context, context.getSourceManager().getFileID(start), start) {}

  /// False at the end of the file.
  bool next(clang::Token &token) {
    do {
      lexer.LexFromRawLexer(token);
      if (token.isAtStartOfLine())
        isInDirective = token.is(tok::hash);
    } while (isInDirective && !token.is(tok::eof));
    return !token.is(tok::eof);
  }

private:
  CodeTokens(const clang::ASTContext &context, clang::FileID file, clang::SourceLocation start)
      : text(context.getSourceManager().getBufferData(file)),
        lexer(context.getSourceManager().getLocForStartOfFile(file), context.getLangOpts(),
              text.begin(), context.getSourceManager().getCharacterData(start), text.end()) {}

  llvm::StringRef text;
  clang::Lexer lexer;
  bool isInDirective = false;
};

/// Reads a function's head, and gives the name before its parameters if a body follows.
std::optional<clang::Token> definedName(CodeTokens &tokens) {
  std::optional<clang::Token> last;
  std::optional<clang::Token> name;
  int parentheses = 0;
  int angles = 0;
  for (clang::Token token; tokens.next(token);) {
    if (parentheses == 0 && token.isOneOf(tok::l_brace, tok::semi))
      return token.is(tok::l_brace) ? name : std::nullopt;
    if (parentheses == 0 && angles <= 0 && token.is(tok::l_paren))
      name = last;
    parentheses += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (parentheses != 0)
      continue;
    angles += token.is(tok::less) - token.is(tok::greater) - 2 * token.is(tok::greatergreater);
    if (angles <= 0 && token.is(tok::raw_identifier))
      last = token;
  }
  return std::nullopt;
}

} // namespace

std::vector<KernelVerdict> compiledOutKernels(const ParsedPass &pass) {
  std::vector<KernelVerdict> kernels;
  for (const clang::SourceRange range : pass.skipped) {
    CodeTokens tokens(*pass.context, range.getBegin());
    for (clang::Token token; tokens.next(token) && token.getLocation() < range.getEnd();) {
      if (!token.is(tok::raw_identifier) || token.getRawIdentifier() != "__global__")
        continue;
      if (const std::optional<clang::Token> name = definedName(tokens))
        kernels.push_back({.name = name->getRawIdentifier().str(),
                           .place = placeOf(*pass.context, name->getLocation()),
                           .firstLine = placeOf(*pass.context, token.getLocation()).line,
                           .isCompiledOut = true});
    }
  }
  return kernels;
}

KernelVerdict kernelAt(const ParsedPass &pass, const Place &start) {
  clang::SourceManager &sources = pass.context->getSourceManager();
  const clang::OptionalFileEntryRef file = sources.getFileManager().getOptionalFileRef(start.file);
  const clang::SourceLocation location =
      file ? sources.translateFileLineCol(*file, start.line, start.column)
           : clang::SourceLocation();
  KernelVerdict kernel{.place = start, .firstLine = start.line};
  if (location.isInvalid())
    return kernel;
  CodeTokens tokens(*pass.context, location);
  if (const std::optional<clang::Token> name = definedName(tokens)) {
    kernel.name = name->getRawIdentifier();
    kernel.place = placeOf(*pass.context, name->getLocation());
  }
  return kernel;
}

bool hasCompiledOutCode(const ParsedPass &pass, clang::SourceRange range, llvm::StringRef name) {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  return llvm::any_of(pass.skipped, [&](clang::SourceRange skipped) {
    if (!sources.isPointWithin(skipped.getBegin(), range.getBegin(), range.getEnd()))
      return false;
    CodeTokens tokens(*pass.context, skipped.getBegin());
    for (clang::Token token; tokens.next(token) && token.getLocation() < skipped.getEnd();)
      if (name.empty() || (token.is(tok::raw_identifier) && token.getRawIdentifier() == name))
        return true;
    return false;
  });
}

} // namespace dcu
