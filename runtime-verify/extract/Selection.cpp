#include "runtime-verify/extract/Selection.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"

namespace dcu {
namespace {

using namespace clang;

const Decl &withoutTemplate(const Decl &declaration) {
  const auto *generic = dyn_cast<TemplateDecl>(&declaration);
  return *(generic && generic->getTemplatedDecl() ? generic->getTemplatedDecl() : &declaration);
}

bool isDeviceCallable(const FunctionDecl &function) {
  return function.hasAttr<CUDADeviceAttr>() || function.isConstexpr() || function.isDeleted() ||
         function.isDefaulted() || isa<CXXDeductionGuideDecl>(function);
}

/// True unless defining the variable could run host code or need the host program.
bool isDeviceVisible(const VarDecl &variable) {
  if (variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<CUDAConstantAttr>() ||
      variable.hasAttr<CUDASharedAttr>() || variable.hasAttr<HIPManagedAttr>() ||
      variable.isConstexpr() || isTextureReference(variable))
    return true;
  return variable.getType().isConstant(variable.getASTContext()) && variable.hasInit() &&
         (variable.isTemplated() || variable.hasConstantInitialization());
}

/// Whether the body may matter although the kernel is not seen to call it: to a constant, to a
/// type, or to a library's template that is only declared here.
bool keepsBody(const FunctionDecl &function) {
  if (function.isConstexpr() || function.getDeclaredReturnType()->getContainedAutoType())
    return true;
  return !function.getIdentifier() && (function.isInlined() || function.isTemplated());
}

/// The first declaration of the template or plain function that `function` comes from.
const Decl *originOf(const FunctionDecl &function) {
  const FunctionTemplateDecl *generic = function.getPrimaryTemplate();
  return (generic ? generic->getTemplatedDecl() : &function)->getCanonicalDecl();
}

bool isInstantiation(const Decl &declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration))
    return function->isTemplateInstantiation();
  if (const auto *variable = dyn_cast<VarDecl>(&declaration))
    return isTemplateInstantiation(variable->getTemplateSpecializationKind());
  const auto *record = dyn_cast<CXXRecordDecl>(&declaration);
  return record && isTemplateInstantiation(record->getTemplateSpecializationKind());
}

/// The index of the bracket that the one at `close` matches.
unsigned openerOf(const TokenText &tokens, unsigned close, tok::TokenKind opening) {
  int depth = 0;
  unsigned index = close + 1;
  do {
    --index;
    depth += tokens[index].is(tokens[close].getKind()) - tokens[index].is(opening);
  } while (depth > 0 && index > 0);
  return index;
}

/// Clang's ranges can leave out the attributes that a declaration begins with.
unsigned withLeadingAttributes(const TokenText &tokens, unsigned first) {
  while (first > 1) {
    if (tokens[first - 1].is(tok::r_square) && tokens[first - 2].is(tok::r_square)) {
      first = openerOf(tokens, first - 1, tok::l_square);
      continue;
    }
    if (!tokens[first - 1].is(tok::r_paren))
      break;
    const unsigned open = openerOf(tokens, first - 1, tok::l_paren);
    if (open == 0 || !tokens[open - 1].isOneOf(tok::kw___attribute, tok::kw_alignas))
      break;
    first = open - 1;
  }
  return first;
}

/// Declares the namespace that a directive or an alias names, which may have lost all its members.
std::string namespaceFor(const Decl &declaration) {
  if (const auto *directive = dyn_cast<UsingDirectiveDecl>(&declaration))
    return enclosedIn(*directive->getNominatedNamespace(), "");
  const auto *alias = dyn_cast<NamespaceAliasDecl>(&declaration);
  return alias ? enclosedIn(*alias->getNamespace(), "") : "";
}

std::string withPacking(const Decl &declaration, const std::string &text) {
  const auto *packing = withoutTemplate(declaration).getAttr<MaxFieldAlignmentAttr>();
  if (!packing)
    return text;
  return "#pragma pack(push, " + std::to_string(packing->getAlignment() / 8) + ")\n" + text +
         "#pragma pack(pop)\n";
}

} // namespace

Selection::Selection(const ParsedPass &pass, const TokenText &tokens, const Reach &reach)
    : tokens(tokens), kernel(*reach.functions.front()) {
  for (const FunctionDecl *function : reach.functions)
    if (const Stmt *body = function->getBody(); body && !function->isDefaulted())
      if (const std::optional<TokenSpan> span = tokens.spanOf(body->getSourceRange()))
        reachedBodies.insert(span->first);
  for (const SourceLocation error : pass.errors)
    if (const std::optional<TokenSpan> span = tokens.spanOf(error))
      errors.insert(span->first);
  for (const Decl *declaration : pass.declarations)
    collect(*declaration);
  for (size_t unit = 0; unit < units.size(); ++unit)
    for (const Decl *declaration : units[unit].declarations)
      index(unit, withoutTemplate(*declaration));
  chooseWanted();
}

std::optional<TokenSpan> Selection::wholeSpan(const Decl &declaration) const {
  std::optional<TokenSpan> span = tokens.spanOf(declaration.getSourceRange());
  if (!span)
    return std::nullopt;
  span->first = withLeadingAttributes(tokens, span->first);
  const auto *friendly = dyn_cast<FriendDecl>(&declaration);
  const Decl *named = friendly ? friendly->getFriendDecl() : &declaration;
  const FunctionDecl *function = named ? named->getAsFunction() : nullptr;
  if (!function || !tokens[span->last].is(tok::r_brace))
    while (span->last + 1 < tokens.size() && !tokens[span->last].is(tok::semi))
      ++span->last;
  return span;
}

void Selection::collect(const Decl &declaration) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
    for (const Decl *member : cast<DeclContext>(declaration).decls())
      collect(*member);
    return;
  }
  if (declaration.isImplicit() || !isa<NamedDecl>(declaration) || isInstantiation(declaration))
    return;
  // A tag that another declaration only mentions, as in `void f(struct Job *)`.
  if (const auto *tag = dyn_cast<TagDecl>(&declaration))
    if (tag->isEmbeddedInDeclarator() && !tag->isThisDeclarationADefinition())
      return;
  const std::optional<TokenSpan> span = wholeSpan(declaration);
  if (!span)
    return;
  if (units.empty() || span->first > units.back().span.last)
    units.push_back({*span});
  Unit &unit = units.back();
  if (span->last < unit.span.first)
    return;
  unit.span = {std::min(unit.span.first, span->first), std::max(unit.span.last, span->last)};
  unit.declarations.push_back(&declaration);
}

void Selection::index(size_t unit, const Decl &declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration))
    return indexFunction(unit, *function);
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (declaration.isInvalidDecl() || (variable && !isDeviceVisible(*variable)))
    return;
  if (isa<UsingDirectiveDecl>(declaration))
    units[unit].chosen = true;
  const auto *owner = dyn_cast<CXXRecordDecl>(declaration.getDeclContext());
  const auto &named = owner ? *owner : cast<NamedDecl>(declaration);
  if (named.getIdentifier())
    unitsByName[named.getName()].push_back(unit);
  if (const auto *enumeration = dyn_cast<EnumDecl>(&declaration))
    for (const EnumConstantDecl *constant : enumeration->enumerators())
      unitsByName[constant->getName()].push_back(unit);
}

void Selection::indexFunction(size_t unit, const FunctionDecl &function) {
  const bool isKernel = originOf(function) == originOf(kernel);
  if (isReached(function) || (isKernel && !function.getPrimaryTemplate()))
    return wanted.push_back(unit);
  if (function.isInvalidDecl() || !isDeviceCallable(function))
    return;
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function)) {
    if (keepsBody(function) || function.isDefaulted())
      unitsByName[method->getParent()->getName()].push_back(unit);
  } else if (const auto *guide = dyn_cast<CXXDeductionGuideDecl>(&function)) {
    unitsByName[guide->getDeducedTemplate()->getName()].push_back(unit);
  } else if (function.getIdentifier()) {
    unitsByName[function.getName()].push_back(unit);
  } else if (function.getDefinition() && isReached(*function.getDefinition())) {
    wanted.push_back(unit);
  } else {
    // No identifier calls an operator, so it comes with the user's types that it takes.
    for (const ParmVarDecl *parameter : function.parameters())
      if (const TagDecl *tag = parameter->getType().getNonReferenceType()->getAsTagDecl())
        if (tag->getIdentifier() && tokens.spanOf(tag->getLocation()))
          unitsByName[tag->getName()].push_back(unit);
  }
}

bool Selection::isReached(const FunctionDecl &function) const {
  if (!function.doesThisDeclarationHaveABody() || !function.getBody())
    return false;
  const std::optional<TokenSpan> body = tokens.spanOf(function.getBody()->getSourceRange());
  return body && reachedBodies.contains(body->first);
}

bool Selection::hasErrors(TokenSpan span) const {
  const auto first = errors.lower_bound(span.first);
  return first != errors.end() && *first <= span.last;
}

void Selection::prune(const Decl &declaration, bool isMember) {
  const auto *friendly = dyn_cast<FriendDecl>(&declaration);
  const Decl *named = friendly ? friendly->getFriendDecl() : &declaration;
  if (!named || declaration.isImplicit())
    return;
  const Decl &inner = withoutTemplate(*named);
  if (const auto *function = dyn_cast<FunctionDecl>(&inner))
    pruneFunction(declaration, *function, isMember);
  else if (const auto *record = dyn_cast<CXXRecordDecl>(&inner))
    for (const Decl *member : record->decls())
      prune(*member, true);
}

void Selection::pruneFunction(const Decl &whole, const FunctionDecl &function, bool isMember) {
  const std::optional<TokenSpan> span = wholeSpan(whole);
  if (!span || isReached(function))
    return;
  const bool isBroken = function.isInvalidDecl() || hasErrors(*span);
  const bool isKernel = originOf(function) == originOf(kernel);
  if (isMember && !isKernel && !function.isVirtualAsWritten() &&
      !function.hasAttr<OverrideAttr>() && (isBroken || !isDeviceCallable(function)))
    return edits.replace(*span, "");
  if (!function.doesThisDeclarationHaveABody() || !function.getBody() || function.isDefaulted() ||
      isa<CXXConstructorDecl>(function))
    return;
  if (isBroken || !isDeviceCallable(function) || !keepsBody(function))
    if (const std::optional<TokenSpan> body = tokens.spanOf(function.getBody()->getSourceRange()))
      edits.replace(*body, ";");
}

void Selection::choose(size_t unit) {
  if (std::exchange(units[unit].chosen, true))
    return;
  for (const Decl *declaration : units[unit].declarations)
    prune(*declaration, false);
  const TokenSpan span = units[unit].span;
  for (unsigned at = span.first; at <= span.last; ++at) {
    if (const auto cut = edits.replacements.find(at); cut != edits.replacements.end())
      at = cut->second.first;
    else if (tokens[at].is(tok::identifier) &&
             (at == 0 || !tokens[at - 1].isOneOf(tok::period, tok::arrow)))
      requireName(tokens.spelling(at));
  }
}

void Selection::requireName(llvm::StringRef name) {
  if (name.empty() || !seen.insert(name).second)
    return;
  if (const auto found = unitsByName.find(name); found != unitsByName.end())
    llvm::append_range(wanted, found->second);
}

void Selection::chooseWanted() {
  while (!wanted.empty()) {
    const size_t unit = wanted.back();
    wanted.pop_back();
    choose(unit);
  }
}

void Selection::require(llvm::StringRef text) {
  const auto inName = [](char c) { return isAsciiIdentifierContinue(c) || !isASCII(c); };
  while (!text.empty()) {
    text = text.drop_until(inName);
    const llvm::StringRef name = text.take_while(inName);
    requireName(name);
    text = text.drop_front(name.size());
  }
  chooseWanted();
}

std::string Selection::print(const TokenEdits &allEdits) const {
  std::string text;
  for (const Unit &unit : units) {
    if (!unit.chosen)
      continue;
    const Decl &first = *unit.declarations.front();
    text += namespaceFor(first) + enclosedIn(*first.getLexicalDeclContext(),
                                             withPacking(first, tokens.print(unit.span, allEdits)));
  }
  return text;
}

std::string enclosedIn(const DeclContext &context, std::string text) {
  for (const DeclContext *scope = &context; scope; scope = scope->getLexicalParent()) {
    if (const auto *space = dyn_cast<NamespaceDecl>(scope))
      text.insert(0, (space->isInline() ? "inline namespace " : "namespace ") +
                         space->getName().str() + " {\n");
    else if (scope->isExternCContext() && isa<LinkageSpecDecl>(scope))
      text.insert(0, "extern \"C\" {\n");
    else
      continue;
    text += "}\n";
  }
  return text;
}

} // namespace dcu
