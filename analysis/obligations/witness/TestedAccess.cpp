#include "analysis/obligations/witness/TestedAccess.h"

#include "analysis/solver/Polynomial.h"

#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

/// What a size that cannot be read is taken to be.
constexpr int64_t AnySize = 1000;
/// The same for one item of a batch, whose grid is made for the longest.
constexpr int64_t ItemSize = 10;

} // namespace

bool isPlainSize(Expr size) {
  return size.symbol() || (size.op() == Op::Product &&
                           llvm::all_of(size.operands(), [](Expr one) { return one.symbol(); }));
}

bool isPlainPosition(Expr position) {
  return position.constantPart() == 0 && llvm::all_of(termsOf(position), [](Term term) {
           return term.coefficient > 0 && term.atom.has(trait::Varying) &&
                  term.atom.op() <= Op::Remainder;
         });
}

Expr roundedUpFrom(Expr count, Expr &piece) {
  if (count.op() != Op::Divide || !count.operand(1).isConstant())
    return {};
  piece = count.operand(1);
  const Expr size = count.operand(0) - piece + 1;
  return isPlainSize(size) && size.traits() == trait::Input ? size : Expr();
}

bool isUnreadSide(const Quantity &side) {
  return side.value.symbol() && side.value.has(trait::Unknown);
}

Expr denseRowOf(Expr offset, Expr size) {
  const Expr row = size.symbol() ? coefficientOf(offset, size) : 0;
  return row.has(trait::Block) && !(offset - row * size).has(row.traits() & trait::Block) ? row : 0;
}

bool hasLongerRows(Expr offset, Expr size) {
  const Expr rows = size.symbol() ? coefficientOf(offset, size) : 0;
  return rows.has(trait::Varying) && llvm::all_of(termsOf(rows), [&](Term term) {
           return llvm::any_of(termsOf(offset), [&](Term used) {
             return used.atom == term.atom && used.coefficient == term.coefficient;
           });
         });
}

bool isOwnBound(const BoundTest &test) {
  return isPlainPosition(test.position) && test.position.has(trait::Block) &&
         !test.position.has(trait::DeviceCounter) && test.end.symbol();
}

bool isUnder(const Access &access, const BoundTest &test) {
  return llvm::is_contained(conjunctsOf(access.guard), test.position < test.end);
}

BoundTest asBound(Expr test) {
  const Expr difference = test.operand(0);
  const Expr end = -withoutTermsOf(difference, trait::Varying);
  return {.position = difference + end, .end = end};
}

std::optional<Overrun> asUnguarded(std::optional<Overrun> overrun) {
  if (overrun)
    overrun->isGuarded = false;
  return overrun;
}

Expr TestedAccess::offset() {
  return fromArgument.exists() ? fromArgument : fromArgument = offsetFromArgument(launch, access);
}

bool TestedAccess::isAt(Expr position) {
  const Expr moving = position - withoutTermsOf(position, trait::Varying);
  const Expr bytes = polynomialQuotient(offset(), moving);
  const llvm::SmallVector<Term, 8> stride = monomialsOf(bytes);
  if (stride.size() != 1 || stride.front().coefficient <= 0 || bytes.has(trait::Varying))
    return false;
  const ExprSet own = variablesOf(position);
  return llvm::none_of(monomialsOf(offset() - position * bytes), [&](Term term) {
    const std::optional<Expr> steps = exactQuotient(term.atom * term.coefficient, bytes);
    return (steps && llvm::set_is_subset(variablesOf(*steps), own)) ||
           llvm::any_of(variablesOf(term.atom),
                        [&](Expr part) { return part.has(trait::Varying) && own.contains(part); });
  });
}

bool TestedAccess::isSideOfOtherAxis(Expr side, Expr position) const {
  return llvm::any_of(view.sizeTests(), [&](const BoundTest *other) {
    return isOwnBound(*other) && other->end == side &&
           !other->position.has(position.traits() & trait::Block);
  });
}

bool TestedAccess::keepsOut(const Access &other, Expr isOutside) {
  return !view.scenarios().empty() &&
         solver.solve(view.scenarios().front()(other.guard && isOutside)).isImpossible();
}

std::vector<Scenario> TestedAccess::scenariosFor(const BoundTest &test) const {
  ExprSet sizes = symbolsIn(test.end, trait::Unreadable);
  for (const BoundTest *other : view.sizeTests())
    if (other->end.symbol() && other->end.traits() == trait::Loaded)
      sizes.insert(other->end);
  std::vector<Scenario> scenarios;
  for (const Scenario &natural : view.scenarios()) {
    for (const int64_t step : {1, -1}) {
      Assignment inputs = natural.inputs;
      for (const auto [rank, size] : llvm::enumerate(sizes))
        inputs[size] =
            (size.has(trait::Block) ? ItemSize : AnySize) + step * static_cast<int64_t>(rank);
      if (isUnreadSide(launch.grid[0]))
        inputs.try_emplace(launch.grid[0].value, AnySize);
      scenarios.emplace_back(std::move(inputs));
      if (sizes.size() < 2)
        break;
    }
  }
  // A launch that does not grow with a size has its spare threads where that is small.
  if (!scenarios.empty() && !view.isStandIn() && test.end.symbol() &&
      test.end.traits() == trait::Input && !view.shapingInputs().contains(test.end) &&
      !mentions(launch.condition, test.end)) {
    Assignment inputs = scenarios.front().inputs;
    inputs[test.end] = ItemSize;
    scenarios.emplace_back(std::move(inputs));
  }
  return scenarios;
}

std::optional<Overrun> TestedAccess::overrunWhere(const BoundTest &test, Expr isOutside, Expr reach,
                                                  Expr limit) {
  if (launch.threadsPerBlock().has(trait::Unreadable) || view.doubtsUneven(test.end) ||
      view.doubtsGrid())
    return std::nullopt;
  Expr isThread = view.happens();
  for (unsigned axis = 0; axis < 3; ++axis) {
    isThread = isThread && run.threadIndex[axis] < launch.block[axis].value;
    if (!view.isGridUntold(axis))
      isThread = isThread && run.blockIndex[axis] < launch.grid[axis].value;
  }
  for (const Scenario &scenario : scenariosFor(test)) {
    const Expr runs =
        scenario(isThread) &&
        (test.isInclusive ? guardForSomeData(withoutTestsOfReals(scenario(access.guard)))
                          : readableGuard(scenario(access.guard)));
    const Expr threads = runs && scenario(isOutside);
    const Solution solution = threads.has(trait::Unreadable) ? Solution{} : solver.solve(threads);
    if (solution)
      return Overrun{.access = &access,
                     .basis =
                         view.isStandIn() ? Overrun::Basis::NoLaunch : Overrun::Basis::GridExtent,
                     .threads = threads,
                     .values = scenario.with(solution.values),
                     .reach = scenario(reach),
                     .limit = valueAt(limit, scenario.inputs).value_or(0),
                     .isGuarded = true,
                     .bound = &test};
  }
  return std::nullopt;
}

std::optional<Overrun> TestedAccess::beforeBuffer(const BoundTest &test) {
  if (!(access.buffer->isCallers() || access.buffer->bytes.exists()) || access.offset != offset())
    return std::nullopt;
  std::optional<Overrun> overrun = overrunWhere(test, offset() < 0, offset() / access.bytes, 0);
  if (overrun)
    overrun->isBeforeStart = true;
  return overrun;
}

} // namespace dcu
