#include "analysis/obligations/witness/Overhang.h"

#include "analysis/obligations/witness/TestedAccess.h"

namespace dcu {
namespace {

class OverhangCheck : public TestedAccess {
public:
  using TestedAccess::TestedAccess;

  std::optional<Overrun> find() {
    for (const BoundTest *test : view.sizeTests()) {
      if (!test->isOfArgument || !test->position.has(trait::Thread) ||
          !isPlainPosition(test->position) || !isUnder(access, *test))
        continue;
      const std::optional<Layout> layout = layoutOf(offset(), test->position);
      if (!layout)
        continue;
      if (std::optional<Overrun> overrun = test->position.has(trait::DeviceCounter)
                                               ? pastFirstOfRound(*test, *layout)
                                               : pastOpenBorder(*test, *layout))
        return overrun;
    }
    return std::nullopt;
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
};

} // namespace

std::optional<Overrun> overhangOf(Solver &solver, const LaunchView &view, const Access &access) {
  return access.guard.has(trait::Varying) ? OverhangCheck(solver, view, access).find()
                                          : std::nullopt;
}

} // namespace dcu
