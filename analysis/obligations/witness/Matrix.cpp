#include "analysis/obligations/witness/Matrix.h"

#include "analysis/model/Arena.h"
#include "analysis/obligations/witness/TestedAccess.h"

namespace dcu {
namespace {

class MatrixCheck : public TestedAccess {
public:
  using TestedAccess::TestedAccess;

  std::optional<Overrun> find(bool isByData) {
    llvm::SmallVector<BoundTest, 4> bounds;
    for (const Expr part : conjunctsOf(access.guard))
      if (part.op() == Op::IsNegative && part.has(trait::Varying))
        addSidesIn(asBound(part), bounds);
    const std::optional<Expr> element =
        bounds.size() > 1 ? exactQuotient(offset(), access.bytes) : std::nullopt;
    if (!element || !llvm::all_of(symbolsIn(*element, trait::Unreadable), isSide))
      return std::nullopt;
    for (const BoundTest &rows : bounds)
      for (const BoundTest &columns : bounds)
        if (std::optional<Overrun> overrun =
                &rows == &columns ? std::nullopt : pastLastRow(*element, rows, columns, isByData))
          return overrun;
    return std::nullopt;
  }

private:
  static Expr sideOf(const BoundTest &bound) { return bound.end - bound.end.constantPart(); }

  static bool isSide(Expr size) {
    return size.symbol() && (size.traits() == trait::Input || size.traits() == trait::Loaded);
  }

  /// A position in a window is moved by a radius or a padding, which `bound` has beside its side.
  static void addSidesIn(const BoundTest &bound, llvm::SmallVectorImpl<BoundTest> &bounds) {
    if (!isPlainPosition(bound.position))
      return;
    if (isSide(sideOf(bound))) {
      bounds.push_back(bound);
      return;
    }
    for (const Term term : termsOf(bound.end))
      if (term.coefficient == 1 && isSide(term.atom))
        bounds.push_back({.position = bound.position - (bound.end - term.atom), .end = term.atom});
  }

  /// What is left of `element` without its multiples of `plane`.
  static Expr inPlane(Expr element, Expr plane) {
    for (const Term term : termsOf(element))
      if (exactQuotient(term.atom, plane))
        element = element - term.atom * term.coefficient;
    return element;
  }

  std::optional<Overrun> pastLastRow(Expr element, const BoundTest &rows, const BoundTest &columns,
                                     bool isByData) {
    const Expr plane = sideOf(rows) * sideOf(columns);
    const Expr inside = inPlane(element, plane);
    const Expr inRow = inside - columns.position;
    const int64_t shift = inRow.constantPart();
    const bool isStraight = inRow - shift == rows.position * sideOf(columns);
    // A square may have fewer columns in use, unless planes or the grid show both sides.
    const bool isSwapped = !isStraight && inRow - shift == rows.position * sideOf(rows) &&
                           (inside != element || (rows.position.has(trait::Block) &&
                                                  columns.position.has(trait::Block)));
    // A table of offsets has an entry for the end of its last row too.
    const bool passesRow = isStraight && columns.end.constantPart() + shift > 0 &&
                           (isByData || rows.end.constantPart() == 0) && !givesAddresses();
    const bool isInNextRow = isByData && inRow - shift == (rows.position + 1) * sideOf(columns);
    if (!isSwapped && !passesRow && !isInNextRow)
      return std::nullopt;
    return overrunWhere(testFor(columns), inside >= plane, inside, plane);
  }

  bool givesAddresses() const {
    return !access.isWrite && llvm::any_of(run.accesses, [&](const Access &other) {
      return llvm::any_of(symbolsIn(other.offset + other.guard, trait::Loaded), [&](Expr value) {
        return llvm::is_contained(value.symbol()->sources, access.offset);
      });
    });
  }

  /// The source's own test, where it has been recorded.
  const BoundTest &testFor(const BoundTest &bound) const {
    const auto written = llvm::find_if(run.boundTests, [&](const BoundTest &test) {
      return test.end - test.position == bound.end - bound.position;
    });
    return written != run.boundTests.end() ? *written : *Arena::keep(bound);
  }
};

} // namespace

std::optional<Overrun> overrunPastMatrix(Solver &solver, const LaunchView &view,
                                         const Access &access) {
  constexpr Traits Sizes = trait::Input | trait::Loaded;
  return access.offset.has(Sizes) && access.guard.has(Sizes)
             ? MatrixCheck(solver, view, access).find(/*isByData=*/false)
             : std::nullopt;
}

std::optional<Overrun> overrunPastMatrixByData(Solver &solver, const LaunchView &view,
                                               const Access &access) {
  return MatrixCheck(solver, view, access).find(/*isByData=*/true);
}

} // namespace dcu
