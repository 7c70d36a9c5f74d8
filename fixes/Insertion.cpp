#include "fixes/Insertion.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

/// A line end and the indentation of the statement at `start`, or a space if it shares its line.
std::string separatorFor(const Syntax &syntax, clang::SourceLocation start) {
  start = syntax.sources.getExpansionLoc(start);
  const llvm::StringRef indentation = clang::Lexer::getIndentationForLine(start, syntax.sources);
  if (indentation.size() + 1 != syntax.sources.getSpellingColumnNumber(start))
    return " ";
  return "\n" + indentation.str();
}

/// The length of a `//` comment that follows the `;` at `last`, with the blanks before it.
size_t trailingCommentLength(const Syntax &syntax, clang::SourceLocation last) {
  const auto [file, offset] = syntax.sources.getDecomposedLoc(last);
  llvm::StringRef rest = syntax.sources.getBufferData(file).substr(offset + 1);
  rest = rest.take_front(rest.find_first_of("\r\n"));
  return rest.ltrim().starts_with("//") && !rest.rtrim().ends_with("\\") ? rest.size() : 0;
}

/// Whether a pragma, or what may stand for one, leads up to the statement at `start`. The tree does
/// not show those of OpenMP, nor a macro or a hidden `if` that only another configuration has.
bool isLedUpTo(const Syntax &syntax, clang::SourceLocation start, bool isInBlock) {
  for (const Word &word : llvm::reverse(syntax.words.inFileOf(start))) {
    if (word.location >= start)
      continue;
    if (word.directive == "pragma")
      return true;
    if (word.directive.empty())
      return isInBlock ? !llvm::is_contained({";", "{", "}", ":"}, word.text) : word.isHidden;
  }
  return true;
}

std::vector<Edit> prefixWith(const Syntax &syntax, const clang::Stmt &anchor,
                             const std::string &text, const std::string &separator) {
  const clang::SourceLocation start = anchor.getBeginLoc();
  const clang::Stmt *parent = &anchor;
  do
    parent = syntax.parentsOf(*parent).empty() ? nullptr : syntax.parentsOf(*parent).front();
  while (llvm::isa_and_present<clang::SwitchCase, clang::LabelStmt>(parent));
  const bool isInBlock = llvm::isa_and_present<clang::CompoundStmt>(parent);
  if (!start.isFileID() || llvm::isa<clang::AttributedStmt>(anchor) ||
      llvm::isa_and_present<clang::AttributedStmt>(parent) || isLedUpTo(syntax, start, isInBlock))
    return {};
  if (isInBlock)
    return {editBefore(syntax, start, text + separator)};
  const std::optional<clang::Token> end =
      clang::Lexer::findNextToken(anchor.getEndLoc(), syntax.sources, syntax.context.getLangOpts());
  if (!llvm::isa<clang::Expr, clang::ReturnStmt>(anchor) || !end || end->isNot(clang::tok::semi) ||
      syntax.words.in(start).front().arm != syntax.words.in(parent->getBeginLoc()).front().arm)
    return {};
  return {editBefore(syntax, start, "{ " + text + " "),
          editAfter(syntax, end->getLocation(), " }")};
}

} // namespace

Edit editBefore(const Syntax &syntax, clang::SourceLocation token, std::string text) {
  const Place place = syntax.placeOf(token);
  return {{place.file, place.line, place.column, place.line, place.column}, std::move(text)};
}

Edit editAfter(const Syntax &syntax, clang::SourceLocation token, std::string text) {
  const Place place = syntax.placeOf(token);
  return {{place.file, place.endLine, place.endColumn, place.endLine, place.endColumn},
          std::move(text)};
}

std::vector<Edit> insertAfter(const Syntax &syntax, const clang::DeclStmt &anchor,
                              const std::string &statement) {
  if (!anchor.getEndLoc().isFileID())
    return {};
  const std::string separator = separatorFor(syntax, anchor.getBeginLoc());
  Edit edit = editAfter(syntax, anchor.getEndLoc(), separator + statement);
  if (separator != " ")
    edit.place.column = edit.place.endColumn += trailingCommentLength(syntax, anchor.getEndLoc());
  return {edit};
}

std::vector<Edit> insertBefore(const Syntax &syntax, const clang::Stmt &anchor,
                               const std::string &statement) {
  return prefixWith(syntax, anchor, statement, separatorFor(syntax, anchor.getBeginLoc()));
}

std::vector<Edit> putUnder(const Syntax &syntax, const clang::Stmt &anchor,
                           const std::string &condition) {
  // Compilers warn of an `else` whose `if` is the unbraced body of another.
  bool hasElse = false;
  forEachNode(&anchor, [&](const clang::Stmt &node) {
    const auto *choice = llvm::dyn_cast<clang::IfStmt>(&node);
    hasElse |= choice && choice->getElse();
  });
  std::vector<Edit> edits =
      prefixWith(syntax, anchor, "if (" + condition + (hasElse ? ") {" : ")"), " ");
  if (!hasElse || edits.empty())
    return edits;
  const clang::SourceLocation last = syntax.sources.getExpansionRange(anchor.getEndLoc()).getEnd();
  const std::optional<clang::Token> next =
      clang::Lexer::findNextToken(last, syntax.sources, syntax.context.getLangOpts());
  edits.push_back(
      editAfter(syntax, next && next->is(clang::tok::semi) ? next->getLocation() : last, " }"));
  return edits;
}

std::vector<Edit> zeroUnless(const Syntax &syntax, const clang::Expr &value,
                             const std::string &condition) {
  const clang::CharSourceRange written = syntax.sources.getExpansionRange(value.getSourceRange());
  if (syntax.textOf(value.getSourceRange()) != syntax.textOf(written.getAsRange()))
    return {};
  return {editBefore(syntax, written.getBegin(), condition + " ? "),
          editAfter(syntax, written.getEnd(), " : 0")};
}

} // namespace dcu
