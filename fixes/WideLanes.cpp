#include "fixes/WideLanes.h"

#include "checks/support/LaneGroups.h"

#include "clang/AST/TypeLoc.h"

namespace dcu {
namespace {

using llvm::dyn_cast;

const clang::VarDecl *variableOf(const clang::Expr &expr) {
  const auto *name = dyn_cast<clang::DeclRefExpr>(expr.IgnoreParenImpCasts());
  return name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
}

class Widener {
public:
  explicit Widener(WaveCalls &source) : source(source), syntax(source.syntax) {}

  /// `value` now has 64 bits. Returns whether all that is made of it can have them too.
  bool widen(const clang::Expr &value) {
    for (const clang::ValueDecl *owner : syntax.ownersOf(value))
      if (const auto *variable = dyn_cast<clang::VarDecl>(owner))
        return retype(*variable);
    return llvm::all_of(syntax.parentsOf(value),
                        [&](const clang::Stmt *parent) { return widenUse(*parent, value); });
  }

  bool widenLaneBit(const clang::BinaryOperator &shift) {
    const Word *one = syntax.words.spelledAt(shift.getLHS()->IgnoreParenImpCasts()->getExprLoc());
    if (!one || one->text.rtrim("uU") != "1")
      return false;
    add(*one, "1ull");
    widened.insert(&shift);
    return widen(shift);
  }

  /// Makes the loop whose variable is `distance` go as far as the wave does.
  bool lengthenLoop(const clang::Expr &distance) {
    const clang::VarDecl *variable = variableOf(distance);
    if (!variable || !variable->getInit() || !variable->isLocalVarDecl())
      return false;
    const llvm::ArrayRef<Word> start = syntax.words.in(variable->getInit()->getSourceRange());
    if (start.size() == 1 && start.front().text == "16") {
      add(start.front(), "warpSize / 2");
      return true;
    }
    for (const clang::Expr *use : syntax.usesOf(*variable))
      if (const Word *word = syntax.words.spelledAt(use->getExprLoc());
          word && syntax.words.all().end() - word > 3 && word[-1].text == ";" &&
          word[3].text == ";" &&
          ((word[1].text == "<" && word[2].text == "32") ||
           (word[1].text == "<=" && word[2].text == "16"))) {
        add(word[2], word[2].text == "32" ? "warpSize" : "warpSize / 2");
        return true;
      }
    return false;
  }

  /// Whether all that the wide values are combined with is wide too, or is 0 or 1.
  bool arePartnersWide() const {
    return llvm::all_of(partners, [&](const clang::Expr *partner) { return isWide(*partner); });
  }

  std::vector<Edit> edits;

private:
  void add(llvm::ArrayRef<Word> words, std::string text) {
    if (Edit edit = source.replace(words, std::move(text)); !llvm::is_contained(edits, edit))
      edits.push_back(std::move(edit));
  }

  bool isWide(const clang::Expr &expr) const {
    const clang::Expr *bare = expr.IgnoreParenImpCasts();
    if (const auto *literal = dyn_cast<clang::IntegerLiteral>(bare))
      return literal->getValue().ule(1);
    if (const auto *unary = dyn_cast<clang::UnaryOperator>(bare))
      return !llvm::isa<clang::IntegerLiteral>(unary->getSubExpr()) && isWide(*unary->getSubExpr());
    if (const auto *binary = dyn_cast<clang::BinaryOperator>(bare))
      return binary->getOpcode() == clang::BO_Shl
                 ? widened.contains(binary)
                 : isWide(*binary->getLHS()) && isWide(*binary->getRHS());
    return retyped.contains(variableOf(*bare)) ||
           (bare->getType()->isIntegerType() && syntax.context.getIntWidth(bare->getType()) == 64);
  }

  bool widenUse(const clang::Stmt &parent, const clang::Expr &value) {
    widened.insert(&value);
    if (const auto *cast = dyn_cast<clang::ImplicitCastExpr>(&parent))
      return cast->getType()->isBooleanType() || widen(*cast);
    if (const auto *unary = dyn_cast<clang::UnaryOperator>(&parent))
      return unary->getOpcode() == clang::UO_LNot ||
             (unary->getOpcode() == clang::UO_Not && widen(*unary));
    if (const auto *binary = dyn_cast<clang::BinaryOperator>(&parent)) {
      partners.push_back(binary->getLHS() == &value ? binary->getRHS() : binary->getLHS());
      if (const clang::VarDecl *assigned =
              binary->isAssignmentOp() ? variableOf(*binary->getLHS()) : nullptr)
        return !binary->isShiftAssignOp() && retype(*assigned);
      return binary->isEqualityOp() ||
             ((binary->isBitwiseOp() || binary->getOpcode() == clang::BO_Sub) && widen(*binary));
    }
    if (const auto *call = dyn_cast<clang::CallExpr>(&parent)) {
      const llvm::StringRef name = calleeNameOf(*call);
      const Word *word = syntax.words.spelledAt(call->getCallee()->getExprLoc());
      const bool counts = word && (name == "__popc" || name == "__ffs");
      if (counts)
        add(*word, name.str() + "ll");
      return counts || name == "__popcll" || name == "__ffsll" ||
             (name.starts_with("__") && name.ends_with("_sync") && call->getArg(0) == &value);
    }
    return llvm::isa<clang::ParenExpr>(parent) && widen(llvm::cast<clang::Expr>(parent));
  }

  bool retype(const clang::VarDecl &variable) {
    if (!retyped.insert(&variable).second)
      return true;
    const clang::QualType type = variable.getType();
    if (!variable.isLocalVarDecl() || !type->isIntegerType() || variable.hasGlobalStorage())
      return false;
    if (syntax.context.getIntWidth(type) != 64) {
      const clang::SourceRange written =
          variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getSourceRange();
      const bool sharesType =
          llvm::any_of(syntax.declarations(), [&](const clang::NamedDecl *other) {
            return other->getBeginLoc() == variable.getBeginLoc() &&
                   other->getLocation() != variable.getLocation();
          });
      if (sharesType || !written.getBegin().isFileID() || !written.getEnd().isFileID())
        return false;
      add(syntax.words.in(written), "unsigned long long");
    }
    if (variable.getInit())
      partners.push_back(variable.getInit());
    return llvm::all_of(syntax.usesOf(variable),
                        [&](const clang::Expr *use) { return widen(*use); });
  }

  WaveCalls &source;
  const Syntax &syntax;
  llvm::DenseSet<const clang::VarDecl *> retyped;
  llvm::DenseSet<const clang::Expr *> widened;
  std::vector<const clang::Expr *> partners;
};

} // namespace

std::optional<std::vector<Edit>> widenLanes(WaveCalls &source, const KernelRun &run,
                                            llvm::ArrayRef<WaveCall> calls) {
  Widener widener(source);
  bool isDone = true;
  for (const WaveOperation &operation : run.waveOperations) {
    if (operation.kind == WaveOperation::Kind::NarrowLaneBit &&
        operation.lane.usualRange() == Interval{0, Wavefront - 1})
      for (const clang::Expr *expr : source.expressionsAt(*operation.site->place))
        if (const auto *shift = dyn_cast<clang::BinaryOperator>(expr);
            shift && !shift->isInstantiationDependent())
          isDone = isDone && widener.widenLaneBit(*shift);
    for (const WaveCall &call : calls) {
      if (*call.operation->site->place != *operation.site->place ||
          call.operation->kind != operation.kind || !isWrittenByUser(operation))
        continue;
      if (operation.narrowedAt)
        isDone = isDone && widener.widen(*call.expr);
      if (isLastStepOfWarp(run, operation))
        isDone = isDone && widener.lengthenLoop(*call.expr->getArg(call.hasMask() ? 2 : 1));
    }
  }
  return isDone && widener.arePartnersWide() ? std::optional(std::move(widener.edits))
                                             : std::nullopt;
}

} // namespace dcu
