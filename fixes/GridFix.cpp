#include "fixes/GridFix.h"

#include "checks/support/Tail.h"
#include "fixes/CountUses.h"
#include "fixes/ExtraBlock.h"
#include "fixes/GuardFix.h"
#include "fixes/ThreadWork.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using llvm::dyn_cast;

bool hasSideEffects(const Syntax &syntax, const clang::Expr &value) {
  bool found = false;
  forEachNode(&value, [&](const clang::Stmt &node) {
    const auto *expression = dyn_cast<clang::Expr>(&node);
    found |= llvm::isa<clang::CallExpr>(node) ||
             (expression && !expression->isInstantiationDependent() &&
              expression->HasSideEffects(syntax.context));
  });
  return found;
}

/// The text of `division`, but rounding up. The divisor is written twice.
std::optional<std::string> roundedUp(const Syntax &syntax, const clang::BinaryOperator &division) {
  const clang::Expr &dividend = *division.getLHS();
  const clang::Expr &divisor = *division.getRHS();
  const llvm::StringRef left = syntax.textOf(dividend.getSourceRange());
  const llvm::StringRef right = syntax.textOf(divisor.getSourceRange());
  const llvm::StringRef whole = syntax.textOf(division.getSourceRange());
  const bool isShift = division.getOpcode() == clang::BO_Shr;
  // Neither a macro nor a comment is between the operands.
  if (division.getType()->isFloatingType() || left.empty() || right.empty() ||
      left.contains('\n') || right.contains('\n') || whole.size() < left.size() + right.size() ||
      whole.drop_front(left.size()).drop_back(right.size()).trim() != division.getOpcodeStr() ||
      (hasSideEffects(syntax, divisor) &&
       (divisor.isValueDependent() || !divisor.isIntegerConstantExpr(syntax.context))))
    return std::nullopt;
  const auto grouped = [](const clang::Expr &operand, llvm::StringRef text, bool mayMultiply) {
    const auto *inner = dyn_cast<clang::BinaryOperator>(operand.IgnoreImpCasts());
    return inner && !(mayMultiply && inner->isMultiplicativeOp()) ? "(" + text.str() + ")"
                                                                  : text.str();
  };
  const std::string piece = grouped(divisor, right, false);
  std::string bias = (isShift ? "(1 << " + piece + ")" : piece) + " - 1";
  if (const auto *literal = dyn_cast<clang::IntegerLiteral>(divisor.IgnoreImpCasts());
      literal && llvm::all_of(right, llvm::isDigit)) {
    const uint64_t value = literal->getValue().getLimitedValue(isShift ? 62 : INT64_MAX);
    bias = std::to_string((isShift ? uint64_t{1} << value : value) - 1);
  }
  return "(" + grouped(dividend, left, true) + " + " + bias + (isShift ? ") >> " : ") / ") + piece;
}

class GridWriter {
public:
  GridWriter(const Trees &trees, const Syntax &launcher, CheckContext &context,
             const LaunchView &view)
      : trees(trees), launcher(launcher), context(context), view(view) {}

  std::optional<Fix> write(llvm::ArrayRef<Gap> gaps) {
    for (const Gap &gap : gaps)
      if (!gap.axis || gap.isFlattened || gap.rounding.direction != Rounding::Direction::Down ||
          !addDivision(gap.rounding))
        return std::nullopt;
    if (unguarded == 0)
      return fix;
    const std::optional<Fix> guard = guardFix(trees, context, view, unguarded);
    if (!guard)
      return std::nullopt;
    fix.message += ", and " + guard->message;
    fix.include(*guard);
    return fix;
  }

private:
  bool addDivision(const Rounding &rounding) {
    const Place &place = *rounding.division->place;
    std::optional<std::string> text;
    CountUses uses;
    for (const clang::Expr *node : launcher.expressionsAt(place)) {
      const auto *division = dyn_cast<clang::BinaryOperator>(node);
      if (!division || (division->getOpcode() != clang::BO_Div && !division->isShiftOp()))
        continue;
      text = roundedUp(launcher, *division);
      if (!text)
        return false;
      CountUses more = followCount(fix, launcher, trees.host, *division);
      uses.launches.merge(more.launches);
      uses.allocations.merge(more.allocations);
      if (const clang::FunctionDecl *function = launcher.functionAround(*division);
          function && isInHeader(launcher, *function))
        expose(fix, launcher, *function);
    }
    if (!text)
      return false;
    if (llvm::none_of(fix.edits, [&](const Edit &edit) { return edit.place == place; }))
      fix.edits.push_back({place, *text});
    for (const LaunchView &other : context.launches())
      for (unsigned axis = 0; axis < 3; ++axis)
        for (const Rounding &same : roundingsIn(other.launch.grid[axis].derivation))
          if (rounding.isAt(*same.division)) {
            std::erase_if(uses.launches,
                          [&](const Place &at) { return isMadeAt(other.launch, at); });
            if (!addLaunch(other, same, axis, uses.allocations))
              return false;
          }
    for (const LaunchView &other : context.launches())
      if (other.launch.site && other.launch.kernelKey == view.launch.kernelKey &&
          isForRemainder(other.launch, rounding.piece))
        fix.doubt("the launch at " + shortText(*other.launch.site->place) +
                  " may process the rest");
    for (const Place &launch : uses.launches)
      fix.doubt("the count also sizes the launch at " + shortText(launch));
    // The same count, written again, may tell the host where its own share starts.
    for (const Place &other : otherCountsOf(view.launch, rounding))
      for (const clang::Expr *node : launcher.expressionsAt(other))
        if (llvm::isa<clang::BinaryOperator>(node))
          followCount(fix, launcher, trees.host, *node);
    return true;
  }

  /// False if the launch would overrun, in a kernel that this fix does not guard.
  bool addLaunch(const LaunchView &other, const Rounding &rounding, unsigned axis,
                 const std::set<Place> &allocations) {
    const KernelRun *run = other.launch.run;
    if (!run) {
      fix.doubt("the count also sizes the launch at " + shortText(*other.launch.site->place));
      return true;
    }
    if (hostSeesToTail(context.program, other.launch, rounding))
      fix.doubt("the caller at " + shortText(*chainOf(other.launch.site).front()->place) +
                " processes the rest itself");
    const Guarding guarding = guardingOf(*run, rounding, axis);
    if (guarding == Guarding::None) {
      unguarded |= trait::axis(axis);
      if (*run->place != *view.launch.run->place)
        return false;
    } else if (guarding == Guarding::Unclear) {
      fix.doubt("the guard in '" + run->name + "' may not keep the last block inside the data");
    }
    doubtExtraBlock(fix, context.solver, other, rounding, axis, allocations);
    for (const clang::FunctionDecl *kernel : definitionsOf(trees.device, *run)) {
      const Work work = ThreadWork(trees.device, *kernel, {}, 0, {}).of(kernel->getBody());
      if (work.varies || (work.cooperates && run->barriers.empty() && run->waveOperations.empty()))
        fix.doubt("'" + run->name + "' has code that this launch does not show");
    }
    return true;
  }

  const Trees &trees;
  const Syntax &launcher;
  CheckContext &context;
  const LaunchView &view;
  Fix fix{"round the block count up"};
  Traits unguarded = 0;
};

} // namespace

std::optional<Fix> gridFix(const Trees &trees, const Syntax &launcher, CheckContext &context,
                           const LaunchView &view, llvm::ArrayRef<Gap> gaps) {
  return GridWriter(trees, launcher, context, view).write(gaps);
}

} // namespace dcu
