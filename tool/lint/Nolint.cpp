#include "tool/lint/Nolint.h"

#include "tool/lint/Sources.h"
#include "tool/options/Names.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral Keyword = "NOLINT";

bool isWordCharacter(char character) { return clang::isAsciiIdentifierContinue(character); }

/// Each comment of `source`, as a part of it.
std::vector<llvm::StringRef> commentsOf(const std::string &source) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  const char *start = source.c_str();
  clang::Lexer lexer(clang::SourceLocation(), language, start, start, start + source.size());
  lexer.SetCommentRetentionState(true);
  std::vector<llvm::StringRef> comments;
  clang::Token token{};
  do {
    lexer.LexFromRawLexer(token);
    if (token.is(clang::tok::comment))
      comments.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  } while (token.isNot(clang::tok::eof));
  return comments;
}

/// The list in parentheses at the start of `text`, without spaces; every check if there is none.
std::string checkList(llvm::StringRef text) {
  if (!text.consume_front("("))
    return "*";
  std::string list = text.take_until([](char c) { return c == ')' || c == '\n'; }).str();
  llvm::erase_if(list, [](char c) { return clang::isWhitespace(c); });
  return list;
}

} // namespace

NolintComments::NolintComments(const std::string &source) {
  if (!llvm::StringRef(source).contains(Keyword))
    return;
  const LineTable lines(source);
  for (const llvm::StringRef comment : commentsOf(source))
    for (size_t at = comment.find(Keyword); at != llvm::StringRef::npos;
         at = comment.find(Keyword, at + 1))
      if (!isWordCharacter(comment[at - 1]))
        readDirective(comment.substr(at + Keyword.size()),
                      lines.lineAt(comment.data() - source.data() + at));
  for (const Region &block : openBlocks)
    unmatched.push_back({block.firstLine, "NOLINTBEGIN has no NOLINTEND for the same checks"});
}

void NolintComments::readDirective(llvm::StringRef text, unsigned line) {
  const llvm::StringRef kind = text.take_while(isWordCharacter);
  const std::string checks = checkList(text.substr(kind.size()));
  if (kind.empty())
    regions.push_back({line, line, checks});
  else if (kind == "NEXTLINE")
    regions.push_back({line + 1, line + 1, checks});
  else if (kind == "BEGIN")
    openBlocks.push_back({line, line, checks});
  else if (kind == "END")
    closeBlock(checks, line);
}

void NolintComments::closeBlock(const std::string &checks, unsigned line) {
  const auto block = llvm::find_if(llvm::reverse(openBlocks),
                                   [&](const Region &open) { return open.checks == checks; });
  if (block == openBlocks.rend()) {
    unmatched.push_back({line, "NOLINTEND has no NOLINTBEGIN for the same checks"});
    return;
  }
  regions.push_back({block->firstLine, line, checks});
  openBlocks.erase(std::next(block).base());
}

bool NolintComments::suppress(llvm::StringRef check, const Place &place) const {
  const unsigned lastLine = std::max(place.line, place.endLine);
  return llvm::any_of(regions, [&](const Region &region) {
    return region.firstLine <= lastLine && place.line <= region.lastLine &&
           checkListSelects(region.checks, check);
  });
}

} // namespace dcu
