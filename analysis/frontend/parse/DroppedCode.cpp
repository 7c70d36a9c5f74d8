#include "analysis/frontend/parse/DroppedCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

class BlockGaps : public clang::DynamicRecursiveASTVisitor {
public:
  bool VisitCompoundStmt(clang::CompoundStmt *block) override {
    clang::SourceLocation previousEnd = block->getLBracLoc();
    for (const clang::Stmt *statement : block->body())
      gaps.emplace_back(std::exchange(previousEnd, statement->getEndLoc()),
                        statement->getBeginLoc());
    gaps.emplace_back(previousEnd, block->getRBracLoc());
    return true;
  }

  std::vector<clang::SourceRange> gaps;
};

} // namespace

DroppedCode::DroppedCode(const ParsedPass &pass) : pass(pass) {
  for (const clang::SourceLocation error : pass.errors)
    errors.push_back(pass.context->getSourceManager().getDecomposedExpansionLoc(error));
  llvm::sort(errors);
  if (!errors.empty())
    for (const auto [position, token] : llvm::enumerate(pass.tokens))
      tokenAt.try_emplace(token.getLocation(), position);
}

std::string DroppedCode::between(clang::SourceLocation after, clang::SourceLocation before) const {
  std::string text;
  for (const clang::Token &token : statementsBetween(after, before))
    if (!token.isAnnotation())
      text += clang::Lexer::getSpelling(token, pass.context->getSourceManager(),
                                        pass.context->getLangOpts()) +
              " ";
  return text.empty() ? textWithError(after, before).str() : text;
}

std::vector<clang::SourceLocation> DroppedCode::lostStatements() const {
  std::vector<clang::SourceLocation> starts;
  if (errors.empty())
    return starts;
  BlockGaps blocks;
  for (clang::Decl *declaration : pass.declarations)
    blocks.TraverseDecl(declaration);
  for (const clang::SourceRange gap : blocks.gaps)
    if (const auto lost = statementsBetween(gap.getBegin(), gap.getEnd()); !lost.empty())
      starts.push_back(pass.context->getSourceManager().getFileLoc(lost.front().getLocation()));
  return starts;
}

llvm::ArrayRef<clang::Token> DroppedCode::statementsBetween(clang::SourceLocation after,
                                                            clang::SourceLocation before) const {
  const auto from = tokenAt.find(after);
  const auto to = tokenAt.find(before);
  if (from == tokenAt.end() || to == tokenAt.end() || from->second >= to->second)
    return {};
  const llvm::ArrayRef<clang::Token> gap =
      pass.tokens.slice(from->second + 1, to->second - from->second - 1)
          .drop_while([](const clang::Token &token) {
            return token.isOneOf(clang::tok::semi, clang::tok::r_paren);
          });
  const auto isName = [](const clang::Token &token) { return token.is(clang::tok::identifier); };
  const auto isEnd = [](const clang::Token &token) { return token.is(clang::tok::semi); };
  return llvm::any_of(gap.drop_until(isName), isEnd) ? gap : llvm::ArrayRef<clang::Token>();
}

llvm::StringRef DroppedCode::textWithError(clang::SourceLocation after,
                                           clang::SourceLocation before) const {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  if (after.isInvalid() || before.isInvalid())
    return {};
  const clang::FileIDAndOffset from =
      sources.getDecomposedLoc(sources.getExpansionRange(after).getEnd());
  const clang::FileIDAndOffset to = sources.getDecomposedExpansionLoc(before);
  const auto error = llvm::upper_bound(errors, from);
  if (from.first != to.first || error == errors.end() || *error > to)
    return {};
  // The parser reports a statement that is cut short at the token that follows it.
  const auto tokenAfter = [&](clang::SourceLocation location) {
    return clang::Lexer::findNextToken(location, sources, pass.context->getLangOpts());
  };
  std::optional<clang::Token> first = tokenAfter(sources.getComposedLoc(from.first, from.second));
  while (first && first->isOneOf(clang::tok::semi, clang::tok::r_paren))
    first = tokenAfter(first->getLocation());
  if (*error == to && (!first || sources.getFileOffset(first->getLocation()) >= to.second))
    return {};
  return sources.getBufferData(from.first).slice(from.second + 1, to.second);
}

} // namespace dcu
