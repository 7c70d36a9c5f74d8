#include "runtime-verify/extract/Marks.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/Expr.h"

#include <set>

namespace dcu {
namespace {

using namespace clang;

/// Whether the array lies in a variable, and not where a pointer or a reference says.
bool isInVariable(const Expr &array) {
  const Expr *part = array.IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(part))
    return !member->isArrow() && isInVariable(*member->getBase());
  const auto *reference = dyn_cast<DeclRefExpr>(part);
  return reference && !reference->getDecl()->getType()->isReferenceType();
}

/// The opening of the call that guards it. Where all are watched, each gets a number.
std::string probeFor(const Sites::Access &access, const TokenText &tokens,
                     PreparedExperiment &prepared) {
  const bool writes = access.use == Sites::Access::Use::Write;
  if (prepared.question != Question::AnyFault)
    return writes ? "dcu_probe::write(" : "dcu_probe::read(";
  const std::string text = tokens.plain(access.span);
  std::vector<Extract::Access> &numbered = prepared.extract.accesses;
  numbered.push_back({placeOf(access.function->getASTContext(), access.node->getSourceRange()),
                      llvm::StringRef(text).split('[').first.trim().str(), writes});
  return "dcu_probe::watch(" + std::to_string(numbered.size() - 1) + ", ";
}

TokenEdits::Wrap guardFor(const Sites::Access &access, const TokenText &tokens,
                          const std::string &probe) {
  if (access.isPointer)
    return {access.span, probe, ")"};
  std::string bounds;
  if (access.array && isInVariable(*access.array))
    if (const std::optional<TokenSpan> span = tokens.spanOf(access.array->getSourceRange()))
      bounds = ", &(" + tokens.plain(*span) + ")";
  return {access.span, "(*" + probe + "&(", ")" + bounds + "))"};
}

bool isFromPack(const FunctionDecl &kernel, const ParmVarDecl &parameter) {
  const FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
  return pattern && llvm::any_of(pattern->parameters(), [&](const ParmVarDecl *written) {
           return written->isParameterPack() && written->getName() == parameter.getName();
         });
}

std::string prologueOf(const FunctionDecl &kernel, Question question) {
  std::string text = " dcu_probe::start();";
  for (const ParmVarDecl *parameter : kernel.parameters()) {
    const QualType type = parameter->getType();
    // Only a branch is timed on copies of the grid.
    if (question == Question::Divergence && type->isObjectPointerType() &&
        !type.isConstQualified() && !parameter->getName().empty() &&
        !isFromPack(kernel, *parameter))
      text +=
          (" " + parameter->getName() + " = dcu_probe::own(" + parameter->getName() + ");").str();
  }
  return text;
}

} // namespace

std::vector<TokenEdits::Wrap> guardAccesses(PreparedExperiment &prepared, const Sites &sites,
                                            const FunctionDecl &kernel, const TokenText &tokens) {
  const Experiment &experiment = prepared.experiment;
  std::vector<TokenEdits::Wrap> wraps;
  std::set<TokenSpan> announced;
  for (const Sites::Site<DeclRefExpr> &escape : sites.escapes) {
    const auto *variable = cast<VarDecl>(escape.node->getDecl());
    const bool isSubject =
        experiment.subjectBuffer < 0 && variable->getName() == experiment.subjectName;
    if (!(variable->hasGlobalStorage() || isSubject) || variable->getType()->isReferenceType() ||
        !announced.insert(escape.span).second)
      continue;
    const std::string role = isSubject ? ", true)" : ", false)";
    if (variable->getType()->isIncompleteArrayType())
      wraps.push_back({escape.span, "dcu_probe::dynamicShared(", role});
    else
      wraps.push_back({escape.span, "(*dcu_probe::variable(&(", ")" + role + ")"});
  }
  std::set<std::pair<TokenSpan, bool>> guarded;
  // `*p` can be read and then used as a pointer; the pointer's guard has to be the outer one.
  for (const bool isPointer : {false, true})
    for (const Sites::Access &access : sites.accesses)
      if (access.isPointer == isPointer && access.canStray &&
          access.use != Sites::Access::Use::Returned &&
          guarded.insert({access.span, isPointer}).second)
        wraps.push_back(guardFor(access, tokens, probeFor(access, tokens, prepared)));
  if (const std::optional<TokenSpan> brace = tokens.spanOf(kernel.getBody()->getBeginLoc()))
    wraps.push_back({*brace, "", prologueOf(kernel, prepared.question)});
  return wraps;
}

} // namespace dcu
