#include "tool/lint/Tokens.h"

#include "clang/Lex/Lexer.h"

namespace dcu {

void forEachToken(const std::string &source,
                  llvm::function_ref<void(const clang::Token &, llvm::StringRef)> use) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  const char *start = source.c_str();
  clang::Lexer lexer(clang::SourceLocation(), language, start, start, start + source.size());
  lexer.SetCommentRetentionState(true);
  clang::Token token{};
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token))
    use(token, {lexer.getBufferLocation() - token.getLength(), token.getLength()});
}

} // namespace dcu
