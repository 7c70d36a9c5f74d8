#include "analysis/frontend/parse/DroppedCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace dcu {
namespace {

/// Collects the names of broken declarations, and where the tree has a name of any kind.
class Names : public clang::DynamicRecursiveASTVisitor {
public:
  bool VisitNamedDecl(clang::NamedDecl *declaration) override {
    if (declaration->isInvalidDecl() && llvm::isa<clang::ValueDecl>(declaration) &&
        !llvm::isa<clang::ParmVarDecl>(declaration) && declaration->getIdentifier())
      broken.insert(declaration->getIdentifier());
    kept.insert(declaration->getLocation());
    return true;
  }
  bool VisitExpr(clang::Expr *expr) override {
    if (const auto *member = llvm::dyn_cast<clang::CXXDependentScopeMemberExpr>(expr))
      kept.insert(member->getMemberLoc());
    else if (const auto *overloads = llvm::dyn_cast<clang::OverloadExpr>(expr))
      kept.insert(overloads->getNameLoc());
    else if (const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(expr))
      kept.insert(reference->getLocation());
    else if (llvm::isa<clang::MemberExpr, clang::RecoveryExpr>(expr))
      kept.insert(expr->getExprLoc());
    return true;
  }
  bool VisitTypeLoc(clang::TypeLoc type) override {
    kept.insert(type.getBeginLoc());
    kept.insert(type.getEndLoc());
    return true;
  }
  bool TraverseConstructorInitializer(clang::CXXCtorInitializer *initializer) override {
    kept.insert(initializer->getSourceLocation());
    return clang::DynamicRecursiveASTVisitor::TraverseConstructorInitializer(initializer);
  }

  llvm::DenseSet<const clang::IdentifierInfo *> broken;
  llvm::DenseSet<clang::SourceLocation> kept;
};

} // namespace

DroppedCode::DroppedCode(const ParsedPass &pass) : pass(pass) {
  for (const clang::SourceLocation error : pass.errors)
    errors.push_back(pass.context->getSourceManager().getDecomposedExpansionLoc(error));
  if (errors.empty())
    return;
  Names names;
  for (clang::Decl *declaration : pass.declarations)
    names.TraverseDecl(declaration);
  for (const auto [position, token] : llvm::enumerate(pass.tokens)) {
    tokenAt.try_emplace(token.getLocation(), position);
    if (token.is(clang::tok::identifier) && names.broken.contains(token.getIdentifierInfo()) &&
        !names.kept.contains(token.getLocation()))
      mentions.push_back(position);
  }
  for (const clang::SourceLocation lost : lostMentions())
    errors.push_back(pass.context->getSourceManager().getDecomposedExpansionLoc(lost));
  llvm::sort(errors);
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

std::optional<clang::SourceLocation> DroppedCode::lostMentionIn(clang::SourceRange range) const {
  const auto from = tokenAt.find(range.getBegin());
  const auto to = tokenAt.find(range.getEnd());
  if (from == tokenAt.end() || to == tokenAt.end())
    return std::nullopt;
  const auto first = llvm::lower_bound(mentions, from->second);
  return first != mentions.end() && *first <= to->second
             ? std::optional(pass.tokens[*first].getLocation())
             : std::nullopt;
}

std::vector<clang::SourceLocation> DroppedCode::lostMentions() const {
  std::vector<clang::SourceLocation> places;
  places.reserve(mentions.size());
  for (const unsigned position : mentions)
    places.push_back(
        pass.context->getSourceManager().getFileLoc(pass.tokens[position].getLocation()));
  return places;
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
