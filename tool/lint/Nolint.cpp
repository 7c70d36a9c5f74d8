#include "tool/lint/Nolint.h"

#include "tool/lint/Sources.h"
#include "tool/lint/Tokens.h"
#include "tool/options/Names.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral Keyword = "NOLINT";

bool isWordCharacter(char character) { return clang::isAsciiIdentifierContinue(character); }

/// Each comment of `source`, as a part of it.
std::vector<llvm::StringRef> commentsOf(const std::string &source) {
  std::vector<llvm::StringRef> comments;
  forEachToken(source, [&](const clang::Token &token, llvm::StringRef text) {
    if (token.is(clang::tok::comment))
      comments.push_back(text);
  });
  return comments;
}

/// The first line of `text`, with plain punctuation for what other keyboards give.
std::string withPlainPunctuation(llvm::StringRef text) {
  constexpr std::pair<llvm::StringLiteral, char> Marks[] = {
      {"（", '('}, {"）", ')'}, {"【", '('},     {"】", ')'},    {"［", '('},
      {"］", ')'}, {"[", '('},  {"]", ')'},      {"，", ','},    {"、", ','},
      {"－", '-'}, {"＊", '*'}, {"\u3000", ' '}, {"\u00A0", ' '}};
  std::string plain;
  for (text = text.split('\n').first; !text.empty();) {
    const auto *mark = llvm::find_if(Marks, [&](auto &one) { return text.starts_with(one.first); });
    const bool isMark = mark != std::end(Marks);
    plain += isMark ? mark->second : text.front();
    text = text.substr(isMark ? mark->first.size() : 1);
  }
  return plain;
}

/// The list in brackets at the start of `text`, without spaces; every check if there is none.
/// After a space, brackets hold a remark unless they hold only what may be names of checks.
std::string checkList(llvm::StringRef text) {
  const std::string plain = withPlainPunctuation(text);
  llvm::StringRef rest = llvm::StringRef(plain).ltrim();
  if (!rest.consume_front("("))
    return "*";
  const llvm::StringRef inside = rest.split(')').first;
  const bool holdsNames = llvm::all_of(llvm::split(inside, ','), [](llvm::StringRef item) {
    return item.find_first_of("-*") != llvm::StringRef::npos && !item.trim().contains(' ');
  });
  if (!plain.starts_with("(") && !holdsNames)
    return "*";
  std::string list = inside.str();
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
