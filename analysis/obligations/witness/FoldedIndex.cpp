#include "analysis/obligations/witness/FoldedIndex.h"

#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"

namespace dcu {
namespace {

bool isClamp(Expr index) { return index.op() == Op::Min || index.op() == Op::Max; }

class FoldCheck : public TestedAccess {
public:
  using TestedAccess::TestedAccess;

  std::optional<Overrun> find() {
    for (const BoundTest *test : view.sizeTests()) {
      if (!test->isOfArgument || !test->position.has(trait::Thread) || !test->end.symbol() ||
          !isPlainPosition(test->position) || !isUnder(access, *test) ||
          hasLongerRows(offset(), test->end))
        continue;
      if (const Expr mirror = test->end - test->position; isOnlyMirror(mirror))
        return atSize(*test, mirror);
      for (const Expr index : variablesOf(offset()))
        if (std::optional<Overrun> overrun = index.has(test->position.traits() & trait::Block)
                                                 ? outside(*test, index)
                                                 : std::nullopt)
          return overrun;
    }
    return std::nullopt;
  }

private:
  std::optional<Overrun> outside(const BoundTest &test, Expr index) {
    if (index.op() == Op::Remainder)
      return index.operand(1) == test.end &&
                     (index.operand(0) - test.position).constant().value_or(0) < 0 && isAt(index)
                 ? beforeBuffer(test)
                 : std::nullopt;
    if ((!isClamp(index) && index.op() != Op::Select) || !isAt(index))
      return std::nullopt;
    if (mentions(index, test.end))
      return mayBeForTable(test, index) ? std::nullopt : atSize(test, index);
    const bool hasOtherSide =
        llvm::any_of(inputsIn(index), [&](Expr side) { return isSideOfOtherAxis(side, index); });
    return hasOtherSide && hasDenseRows() && isAround(index, test.position)
               ? overrunWhere(test, index >= test.end, index, test.end)
               : std::nullopt;
  }

  /// The data is flat or has dense rows, and no other axis is mirrored in a way that makes up for
  /// it.
  bool isOnlyMirror(Expr mirror) {
    const Expr others = withoutTermsOf(offset(), mirror.traits() & trait::Position);
    return isAt(mirror) && (!others.has(trait::Position) || hasDenseRows()) &&
           llvm::all_of(monomialsOf(others), [](Term term) { return term.coefficient > 0; });
  }

  /// An index that goes further than the size itself is for longer data.
  std::optional<Overrun> atSize(const BoundTest &test, Expr index) {
    return keepsOut(access, index > test.end)
               ? overrunWhere(test, equal(index, test.end), index, test.end)
               : std::nullopt;
  }

  /// Offsets and running sums have an entry for the end. But a clamp that the guard leaves nothing
  /// to do is meant to be one lower.
  bool mayBeForTable(const BoundTest &test, Expr index) {
    const bool isIdle =
        index.op() == Op::Min && llvm::is_contained(index.operands(), test.position + 1);
    return !hasDenseRows() && !isIdle &&
           (isClamp(index) || !keepsOut(access, equal(index, test.end) && test.position > 0));
  }

  /// What `index` folds is `position`, or is in a window round it.
  static bool isAround(Expr index, Expr position) {
    return anyIn(index, trait::Block, [&](Expr part) {
      return (isClamp(part) || part.op() == Op::Select) &&
             llvm::any_of(part.operands(),
                          [&](Expr way) { return !(way - position).has(trait::Position); });
    });
  }

  /// The rows are just as long as a size in the guard, so this is no table with a border.
  bool hasDenseRows() {
    return llvm::any_of(view.sizeTests(), [&](const BoundTest *test) {
      return !denseRowOf(offset(), test->end).is(0);
    });
  }
};

} // namespace

std::optional<Overrun> overrunOfFoldedIndex(Solver &solver, const LaunchView &view,
                                            const Access &access) {
  return access.guard.has(trait::Varying) ? FoldCheck(solver, view, access).find() : std::nullopt;
}

} // namespace dcu
