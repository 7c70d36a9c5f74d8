#include "runtime-verify/extract/TokenText.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <algorithm>

namespace dcu {
namespace {

using clang::SourceLocation;
using clang::SourceManager;

/// Each toolkit defines these in its own way, so they are printed by name.
constexpr llvm::StringRef Qualifiers[] = {"__global__",   "__device__",     "__host__",
                                          "__shared__",   "__managed__",    "__constant__",
                                          "__noinline__", "__forceinline__"};

constexpr unsigned MostBlankLines = 3;

llvm::StringRef wordAt(const SourceManager &sources, SourceLocation location) {
  const char *start = sources.getCharacterData(sources.getSpellingLoc(location));
  const char *end = start;
  while (llvm::isAlnum(*end) || *end == '_')
    ++end;
  return {start, static_cast<size_t>(end - start)};
}

/// No host code shares a managed variable, and only the runtime's start-up would give it a place.
llvm::StringRef qualifierAt(const SourceManager &sources, SourceLocation use) {
  const llvm::StringRef word = wordAt(sources, use);
  return word == "__managed__" ? "__device__" : word;
}

/// The use of a qualifier macro that the token at `location` is part of, if any.
SourceLocation qualifierUse(const SourceManager &sources, SourceLocation location) {
  SourceLocation use;
  while (location.isMacroID()) {
    if (sources.isMacroArgExpansion(location)) {
      location = sources.getImmediateSpellingLoc(location);
      continue;
    }
    location = sources.getImmediateExpansionRange(location).getBegin();
    if (llvm::is_contained(Qualifiers, wordAt(sources, location)))
      use = location;
  }
  return use;
}

/// Unrolling changes a kernel's time. A count that is a macro is lost; other pragmas are too.
std::string pragmaText(const SourceManager &sources, const clang::Token &token) {
  if (!token.is(clang::tok::annot_pragma_loop_hint) || !token.getLocation().isFileID())
    return "";
  const llvm::StringRef rest = sources.getCharacterData(token.getLocation());
  static const llvm::Regex Unroll("^# *pragma +(unroll( +[0-9]+)?) *(//.*)?$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!Unroll.match(rest.split('\n').first.trim(), &parts))
    return "";
  return ("_Pragma(\"" + parts[1] + "\")").str();
}

/// Writes text at the line where the user had it.
class LineWriter {
public:
  explicit LineWriter(const SourceManager &sources) : sources(sources) {}

  /// Returns whether it began a new line.
  bool moveTo(SourceLocation location) {
    const auto [nextFile, offset] = sources.getDecomposedExpansionLoc(location);
    const unsigned nextLine = sources.getLineNumber(nextFile, offset);
    if (nextFile == file && nextLine == line)
      return false;
    if (nextFile == file && nextLine > line && nextLine - line <= MostBlankLines)
      text.append(nextLine - line, '\n');
    else
      writeDirective(sources.getFilename(sources.getExpansionLoc(location)), nextLine);
    text.append(sources.getColumnNumber(nextFile, offset) - 1, ' ');
    file = nextFile;
    line = nextLine;
    return true;
  }

  std::string text;

private:
  void writeDirective(llvm::StringRef path, unsigned number) {
    text += (text.empty() ? "#line " : "\n#line ") + std::to_string(number) + " \"" +
            nameInExtract(path) + "\"\n";
  }

  const SourceManager &sources;
  clang::FileID file;
  unsigned line = 0;
};

/// The text to put before and after each token of `span`.
std::map<unsigned, std::pair<std::string, std::string>> insertionsIn(TokenSpan span,
                                                                     const TokenEdits &edits) {
  std::vector<const TokenEdits::Wrap *> wraps;
  for (const TokenEdits::Wrap &wrap : edits.wraps)
    if (span.first <= wrap.span.first && wrap.span.last <= span.last)
      wraps.push_back(&wrap);
  std::ranges::sort(wraps, {},
                    [](auto *at) { return std::pair(at->span.last - at->span.first, at); });
  std::map<unsigned, std::pair<std::string, std::string>> insertions;
  for (const TokenEdits::Wrap *wrap : wraps) {
    insertions[wrap->span.first].first.insert(0, wrap->before);
    insertions[wrap->span.last].second += wrap->after;
  }
  return insertions;
}

} // namespace

std::string nameInExtract(llvm::StringRef path) {
  std::string name = llvm::sys::path::filename(path).str();
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\' || c == '?'; }, '_');
  return name;
}

TokenText::TokenText(const clang::ASTContext &context, llvm::ArrayRef<clang::Token> tokens)
    : context(context), tokens(tokens) {
  const SourceManager &sources = context.getSourceManager();
  SourceLocation previousUse;
  for (const clang::Token &token : tokens) {
    indices.try_emplace(token.getLocation(), spellings.size());
    const SourceLocation use = qualifierUse(sources, token.getLocation());
    if (token.isAnnotation())
      spellings.push_back(pragmaText(sources, token));
    else if (use.isValid())
      spellings.emplace_back(use == previousUse ? "" : qualifierAt(sources, use));
    else
      spellings.push_back(clang::Lexer::getSpelling(token, sources, context.getLangOpts()));
    previousUse = use;
  }
}

std::optional<unsigned> TokenText::indexOf(SourceLocation location) const {
  const SourceManager &sources = context.getSourceManager();
  if (const auto found = indices.find(location); found != indices.end())
    return found->second;
  if (location.isInvalid() || !isUserCode(sources, sources.getExpansionLoc(location)))
    return std::nullopt;
  // The parser split a token, such as the `>>` that closes two templates.
  const auto *after = std::ranges::partition_point(tokens, [&](const clang::Token &token) {
    return !sources.isBeforeInTranslationUnit(location, token.getLocation());
  });
  if (after == tokens.begin())
    return std::nullopt;
  return after - tokens.begin() - 1;
}

std::optional<TokenSpan> TokenText::spanOf(clang::SourceRange range) const {
  const std::optional<unsigned> first = indexOf(range.getBegin());
  const std::optional<unsigned> last = indexOf(range.getEnd());
  if (!first || !last || *first > *last)
    return std::nullopt;
  return TokenSpan{*first, *last};
}

bool TokenText::needsSpaceBefore(unsigned index) const {
  const clang::Token &token = tokens[index];
  return token.hasLeadingSpace() || token.isAtStartOfLine() || token.getLocation().isMacroID() ||
         tokens[index - 1].getLocation().isMacroID();
}

std::string TokenText::plain(TokenSpan span) const {
  std::string text = spellings[span.first];
  for (unsigned index = span.first + 1; index <= span.last; ++index)
    text += (needsSpaceBefore(index) ? " " : "") + spellings[index];
  return text;
}

std::string TokenText::print(TokenSpan span, const TokenEdits &edits) const {
  const auto insertions = insertionsIn(span, edits);
  LineWriter writer(context.getSourceManager());
  std::string &text = writer.text;
  for (unsigned index = span.first; index <= span.last; ++index) {
    if (const auto found = edits.replacements.find(index); found != edits.replacements.end()) {
      text += " " + found->second.second + " ";
      index = found->second.first;
      continue;
    }
    const auto inserted = insertions.find(index);
    const bool wrapped = inserted != insertions.end();
    const bool onNewLine = writer.moveTo(tokens[index].getLocation());
    const bool apart =
        (wrapped && !inserted->second.first.empty()) || (!onNewLine && needsSpaceBefore(index));
    if (apart && text.back() != ' ')
      text += ' ';
    text += wrapped ? inserted->second.first + spellings[index] + inserted->second.second
                    : spellings[index];
  }
  return text + "\n";
}

} // namespace dcu
