#include "analysis/obligations/witness/Overhang.h"

#include "analysis/model/Arena.h"
#include "analysis/obligations/witness/GridExtent.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"

namespace dcu {
namespace {

class OverhangCheck : public TestedAccess {
public:
  using TestedAccess::TestedAccess;

  std::optional<Overrun> find() {
    std::optional<Overrun> overrun;
    for (const BoundTest *test : view.sizeTests()) {
      if (overrun || !test->isOfArgument || !test->position.has(trait::Thread) ||
          !isPlainPosition(test->position) || !isUnder(access, *test))
        continue;
      const std::optional<Layout> layout = layoutOf(offset(), test->position);
      if (!layout)
        continue;
      overrun = test->position.has(trait::DeviceCounter) ? pastFirstOfRound(*test, *layout)
                                                         : pastOpenBorder(*test, *layout);
      overrun = overrun ? overrun : pastFirstOfRun(*test, *layout);
    }
    for (const Expr part : conjunctsOf(access.guard))
      if (!overrun && part.op() == Op::IsNegative && part.has(trait::DeviceCounter) &&
          part.has(trait::Input) && !part.has(trait::Thread | trait::Unreadable) &&
          access.offset.has(trait::Thread))
        overrun = pastStartOfTile(part);
    return overrun;
  }

private:
  std::optional<Overrun> past(const BoundTest &test, Expr reach) {
    return overrunWhere(test, reach >= test.end, reach, test.end);
  }

  /// The care at one border shows that the data has no halo at the other.
  std::optional<Overrun> pastOpenBorder(const BoundTest &test, const Layout &layout) {
    const int64_t shift = layout.shift().constantPart();
    const Expr size = test.end - test.end.constantPart();
    if (shift == 0 || !size.symbol() || test.isInclusive || (shift > 0 && size != test.end))
      return std::nullopt;
    const Expr mirror = test.position - shift;
    const Expr mirrored = access.offset - layout.bytes * (2 * shift);
    const auto other = llvm::find_if(run.accesses, [&](const Access &one) {
      return one.buffer == access.buffer && one.offset == mirrored &&
             keepsOut(one, shift > 0 ? mirror < 0 : mirror >= size);
    });
    if (other == run.accesses.end())
      return std::nullopt;
    // Data that does not keep threads from the one border does not keep them from the other.
    Access forAnyData = access;
    llvm::SmallVector<Expr, 8> tests = conjunctsOf(access.guard);
    llvm::erase_if(tests, [&](Expr part) {
      return part.has(trait::Unreadable) && guardForSomeData(part).is(1) &&
             llvm::is_contained(conjunctsOf(other->guard), part);
    });
    forAnyData.guard = allOf(tests);
    OverhangCheck check(solver, view, forAnyData);
    std::optional<Overrun> overrun =
        shift > 0 ? check.past(test, test.position + shift) : check.beforeBuffer(test);
    if (overrun)
      overrun->access = &access;
    return overrun;
  }

  /// A loop over flat data, in each round of which a thread takes a run of elements or one in each
  /// of several grids' lengths.
  std::optional<Overrun> pastFirstOfRound(const BoundTest &test, const Layout &layout) {
    const int64_t bytes = layout.bytes.constant().value_or(0);
    const ExprSet counters = symbolsIn(test.position, trait::DeviceCounter);
    const Expr shift = exactQuotient(layout.rest, layout.bytes).value_or(-1);
    if (bytes <= 0 || view.isStandIn() || counters.size() != 1 || !isPlainSize(test.end) ||
        test.isInclusive || !test.position.has(trait::Block) || shift.has(trait::Varying) ||
        view.scenarios().empty() || view.testsRoundness() ||
        llvm::any_of(conjunctsOf(access.guard), [&](Expr part) {
          return part.has(trait::Varying) && !isOfEarlierRound(part) &&
                 part != (test.position < test.end);
        }))
      return std::nullopt;
    const auto valueOf = [&](Expr expr) {
      return view.scenarios().front().valueOf(expr).value_or(0);
    };
    const Expr ahead = shift + (access.bytes - 1) / bytes;
    const Expr own = coefficientOf(test.position, run.threadIndex[0]);
    const bool isOwn = valueOf(ahead) < valueOf(own) ||
                       (!shift.is(0) && exactQuotient(shift, own * launch.block[0].value));
    return isOwn && valueOf(shift) >= 0 && valueOf(ahead) > 0 &&
                   valueOf(ahead) < valueOf(coefficientOf(test.position, counters.front()))
               ? past(test, test.position + ahead)
               : std::nullopt;
  }

  /// A thread loops over its own elements, of data that the code rounds up to whole blocks or runs.
  std::optional<Overrun> pastFirstOfRun(const BoundTest &test, const Layout &layout) {
    const Expr shift = layout.shift(trait::DeviceCounter);
    if (!shift.has(trait::DeviceCounter) || !isPlainPosition(shift) || !isPlainSize(test.end) ||
        test.isInclusive || view.isStandIn() || view.testsRoundness() || view.scenarios().empty())
      return std::nullopt;
    const unsigned axis =
        test.position.has(trait::block(0)) || !test.position.has(trait::block(1)) ? 0 : 1;
    const Expr own = coefficientOf(test.position, run.threadIndex[axis]);
    const Expr tile = coefficientOf(test.position, run.blockIndex[axis]);
    Expr piece;
    if ((!isGridRoundedUp(launch, test.end, tile) && roundedUpFrom(own, piece) != test.end) ||
        llvm::any_of(conjunctsOf(access.guard), [&](Expr part) {
          return part.has(test.position.traits() & trait::Position) &&
                 part != (test.position < test.end) && !isOfEarlierRound(part);
        }))
      return std::nullopt;
    const Expr share = exactQuotient(shift, own * launch.block[axis].value) ? tile : own;
    return keepsOut(access, shift >= share) ? past(test, test.position + shift) : std::nullopt;
  }

  /// Whether the code shows that the last tile of `loop` may be short: it tests a position inside
  /// one, cuts one to what is left, rounds the same size up to tiles for the grid, or takes care of
  /// short tiles along both sides of the grid.
  bool expectsShortTile(const BoundTest &loop, int64_t tile) const {
    const auto testsInside = [&](Expr part) {
      if (part.op() != Op::IsNegative || !part.has(trait::DeviceCounter))
        return false;
      const Expr inside = part.operand(0) + loop.end - loop.position;
      return !inside.isConstant() && isPlainPosition(inside) && inside.range().low == 0 &&
             !inside.has(trait::Input | trait::Block);
    };
    const auto cutsTile = [&](Expr part) {
      return part.op() == Op::Min &&
             (llvm::is_contained(part.operands(), loop.end - loop.position) ||
              (llvm::is_contained(part.operands(), loop.end) &&
               llvm::is_contained(part.operands(), loop.position + tile)));
    };
    const auto isGuardedAlong = [&](unsigned axis) {
      return llvm::any_of(view.sizeTests(), [&](const BoundTest *test) {
        return isGlobalIndex(launch, test->position, axis) &&
               isGridRoundedUp(launch, test->end, launch.block[axis].value);
      });
    };
    return isGridRoundedUp(launch, loop.end, tile) || (isGuardedAlong(0) && isGuardedAlong(1)) ||
           llvm::any_of(run.accesses, [&](const Access &other) {
             return llvm::any_of(conjunctsOf(other.guard), testsInside) ||
                    anyIn(other.guard, trait::DeviceCounter, cutsTile);
           });
  }

  std::optional<Overrun> pastStartOfTile(Expr test) {
    const BoundTest loop = asBound(test);
    const int64_t tile = contentOf(loop.position);
    const std::optional<Layout> layout =
        tile > 1 && isPlainSize(loop.end) && isPlainPosition(loop.position)
            ? layoutOf(offset(), loop.position)
            : std::nullopt;
    const Expr inside = layout ? layout->shift(trait::Thread) : 0;
    if (inside.isConstant() || !isPlainPosition(inside) || !expectsShortTile(loop, tile) ||
        anyLimits(access.guard, inside.traits()))
      return std::nullopt;
    const Expr reach = loop.position + inside;
    return asUnguarded(
        overrunWhere(*Arena::keep(loop), reach >= loop.end && inside < tile, reach, loop.end));
  }
};

} // namespace

std::optional<Overrun> overhangOf(Solver &solver, const LaunchView &view, const Access &access) {
  return access.guard.has(trait::Varying) ? OverhangCheck(solver, view, access).find()
                                          : std::nullopt;
}

} // namespace dcu
