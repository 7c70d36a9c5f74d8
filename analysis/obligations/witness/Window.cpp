#include "analysis/obligations/witness/Window.h"

#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"

namespace dcu {
namespace {

/// Whatever the inputs are, the first thread starts before 0 or loops back past it.
bool stepsBack(Expr position) {
  const auto isTakenOff = [](Term term) { return term.coefficient < 0; };
  const Expr start = withoutTermsOf(position, trait::Varying);
  return (!start.is(0) && llvm::all_of(monomialsOf(start), isTakenOff)) ||
         llvm::any_of(termsOf(withoutTermsOf(position, trait::Position) - start), isTakenOff);
}

Expr sideOf(const BoundTest &test) { return test.end - int64_t{test.isInclusive}; }

class WindowCheck : public TestedAccess {
public:
  using TestedAccess::TestedAccess;

  std::optional<Overrun> find() {
    llvm::DenseSet<std::pair<Expr, Expr>> seen;
    for (const BoundTest &test : run.boundTests) {
      const bool isOfStart = test.end.is(0);
      if (test.order > access.order ||
          !(isOfStart || (test.isOfArgument && sideOf(test).symbol())) ||
          !test.position.has(trait::Block) || test.position.has(trait::Unreadable) ||
          !seen.insert({test.position, test.end}).second || !isInWindow(test) ||
          !isAt(test.position))
        continue;
      if (std::optional<Overrun> overrun = isOfStart ? pastOpenEnd(test) : outside(test))
        return overrun;
    }
    return beforeUntestedStart();
  }

private:
  /// A loop that is unrolled has a test for each position.
  bool isInWindow(const BoundTest &test) const {
    return llvm::any_of(run.boundTests, [&](const BoundTest &other) {
      return other.site->place == test.site->place && other.end == test.end &&
             stepsBack(other.position) && (other.position - test.position).isConstant();
    });
  }

  std::optional<Overrun> outside(const BoundTest &test) {
    const Expr position = test.position;
    if (!isTested(position, /*atStart=*/true))
      return stepsBack(position) && isInFirstBlock() ? beforeBuffer(test) : std::nullopt;
    if (test.isInclusive)
      return hasLongerRows(offset(), sideOf(test))
                 ? std::nullopt
                 : overrunWhere(test, equal(position, sideOf(test)), position, sideOf(test));
    const BoundTest *own = ownTestOn(position);
    return own && own->end != test.end && isSideOfOtherAxis(test.end, position)
               ? overrunWhere(test, position >= own->end, position, own->end)
               : std::nullopt;
  }

  bool isInFirstBlock() const {
    Substitution first;
    for (const Expr block : run.blockIndex)
      if (block.symbol())
        first.bind(block, 0);
    return !first(access.guard).is(0);
  }

  bool isTested(Expr position, bool atStart) const {
    return llvm::any_of(run.boundTests, [&](const BoundTest &test) {
      return test.order < access.order && test.position == position &&
             test.end.isConstant() == atStart;
    });
  }

  /// The care at the start shows that the data has no border at its end either.
  std::optional<Overrun> pastOpenEnd(const BoundTest &ofStart) {
    const BoundTest *own =
        isTested(ofStart.position, /*atStart=*/false) ? nullptr : ownTestOn(ofStart.position);
    return own && isUnder(access, *own)
               ? overrunWhere(*own, ofStart.position >= own->end, ofStart.position, own->end)
               : std::nullopt;
  }

  /// Rows that are just as long as the thread's own bound have no room for a loop that steps back.
  std::optional<Overrun> beforeUntestedStart() {
    if (!offset().has(trait::DeviceCounter))
      return std::nullopt;
    for (const BoundTest *own : view.sizeTests()) {
      const Expr rows =
          isOwnBound(*own) && isUnder(access, *own) ? denseRowOf(offset(), own->end) : 0;
      const Expr column = offset() - rows * own->end;
      if (!rows.is(0) && layoutOf(column, own->position) && isCentred(rows) && isCentred(column))
        return beforeBuffer(*own);
    }
    return std::nullopt;
  }

  /// Any loop in `index` goes as far back as it goes on.
  bool isCentred(Expr index) const {
    const Expr start = withoutTermsOf(index, trait::Varying);
    const ExprSet counters = symbolsIn(index, trait::DeviceCounter);
    if (counters.size() != 1)
      return counters.empty() && start.is(0);
    const Expr radius = exactQuotient(-start, coefficientOf(index, counters.front())).value_or(0);
    return !radius.is(0) &&
           llvm::is_contained(conjunctsOf(access.guard), counters.front() <= radius * 2);
  }

  /// That of the thread's own position, which the window is around.
  const BoundTest *ownTestOn(Expr position) const {
    const auto own = llvm::find_if(view.sizeTests(), [&](const BoundTest *test) {
      return isOwnBound(*test) && !(position - test->position).has(trait::Position);
    });
    return own == view.sizeTests().end() ? nullptr : *own;
  }
};

} // namespace

std::optional<Overrun> overrunInWindow(Solver &solver, const LaunchView &view,
                                       const Access &access) {
  return access.offset.has(trait::Block) && !access.offset.has(trait::Unreadable)
             ? WindowCheck(solver, view, access).find()
             : std::nullopt;
}

} // namespace dcu
