#include "analysis/obligations/witness/ImpliedLength.h"

#include "analysis/model/Arena.h"
#include "analysis/obligations/witness/GridExtent.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

/// An input that is usually below this is a setting, such as a radius or a mode.
constexpr int64_t LeastSize = 20;

/// A size that every tile divides, and those that few or none do.
struct Scale {
  int64_t round;
  std::array<int64_t, 2> uneven;
};
constexpr Scale Scales[] = {{4096, {1000, 1004}}, {256, {200, 100}}};

class ImpliedLengthCheck : public TestedAccess {
public:
  using TestedAccess::TestedAccess;

  std::optional<Overrun> find() {
    guard = readableGuard(access.guard);
    if (guard.is(0) || offset().has(trait::Unreadable | trait::HostCounter) || isRearranged())
      return std::nullopt;
    ExprSet used = inputsIn(offset() + guard);
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (!offset().has(trait::axis(axis)))
        continue;
      const Expr shape = launch.grid[axis].value + launch.block[axis].value;
      if (shape.has(trait::Unreadable) || view.doubtsUneven(shape))
        return std::nullopt;
      used.set_union(inputsIn(shape));
    }
    for (const Expr size : used)
      if (isSize(size) && !isPlainlyBelow(size) && mayBeUneven(size))
        if (std::optional<Overrun> overrun = atUneven(size))
          return overrun;
    return std::nullopt;
  }

private:
  bool isSize(Expr input) const {
    return input.traits() == trait::Input && !view.isBlockSide(input) &&
           view.scenarios().front().inputs.lookup(input) >= LeastSize;
  }

  /// A count that is rounded from `size` spaces the rows, and is not the share of a block or a
  /// thread.
  bool isPadded(Expr size) {
    const auto isShare = [&](Expr count, Expr term) {
      return llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
        return (term == count * run.blockIndex[axis] &&
                launch.grid[axis].value == count.operand(1)) ||
               (term == count * run.threadIndex[axis] &&
                launch.block[axis].value == count.operand(1));
      });
    };
    return llvm::any_of(termsOf(offset()), [&](Term term) {
      return llvm::any_of(factorsOf(term.atom), [&](Expr count) {
        return count.op() == Op::Divide && !count.has(trait::Varying) && mentions(count, size) &&
               !isShare(count, term.atom);
      });
    });
  }

  /// A flat index that is taken apart by a side has whole rows of that, and one that is folded back
  /// is for a window that is much shorter than the data.
  bool isRearranged() {
    return anyIn(offset(), trait::Input, [](Expr part) {
      if (part.op() == Op::Divide || part.op() == Op::Remainder)
        return part.operand(1).has(trait::Input) && part.operand(0).has(trait::Thread);
      return part.op() >= Op::Min && part.has(trait::Varying);
    });
  }

  bool isRoundedUp(Expr size) const {
    const auto roundsItUp = [&](const Quantity &side) {
      return llvm::any_of(roundingsIn(side.derivation), [&](const Rounding &rounding) {
        return rounding.direction == Rounding::Direction::Up && isPlainSize(rounding.extent) &&
               mentions(rounding.extent, size);
      });
    };
    const auto isRoundedAlong = [&](unsigned axis) {
      return access.offset.has(trait::axis(axis)) &&
             (roundsItUp(launch.grid[axis]) || roundsItUp(launch.block[axis]));
    };
    return llvm::any_of(llvm::seq(3U), isRoundedAlong) ||
           anyIn(guard, trait::Input, [&](Expr count) {
             Expr piece;
             return roundedUpFrom(count, piece) == size;
           });
  }

  /// The kernel holds the positions inside a tile against `size`, or cuts a tile to what is left.
  bool isTestedFinely(Expr size) const {
    const auto isFine = [&](Expr part) {
      if (part.op() == Op::Min)
        return part.has(trait::Varying) && llvm::any_of(part.operands(), [&](Expr limit) {
                 return withoutTermsOf(limit, trait::Varying) == size;
               });
      const BoundTest bound = part.op() == Op::IsNegative ? asBound(part) : BoundTest{};
      return bound.end == size && isPlainPosition(bound.position) &&
             termsOf(bound.position).size() > 1 && contentOf(bound.position) == 1;
    };
    ExprSet guards;
    for (const BoundTest *test : view.sizeTests())
      guards.insert(test->position < test->end);
    for (const Access &other : run.accesses)
      guards.insert(other.guard);
    return llvm::any_of(guards, [&](Expr one) { return anyIn(one, trait::Input, isFine); });
  }

  /// A kernel that takes care of short tiles along both sides of its grid is meant for any depth.
  bool isDepthOfAnyMatrix(Expr size) const {
    const auto isGuardedAlong = [&](unsigned axis) {
      return llvm::any_of(view.sizeTests(), [&](const BoundTest *test) {
        return isGlobalIndex(launch, test->position, axis) &&
               isGridRoundedUp(launch, test->end, launch.block[axis].value);
      });
    };
    return isGuardedAlong(0) && isGuardedAlong(1) &&
           llvm::any_of(conjunctsOf(guard), [&](Expr part) {
             return part.op() == Op::IsNegative && !part.has(trait::Position) &&
                    part.has(trait::DeviceCounter) && asBound(part).end == size;
           });
  }

  /// The blocks share `size` out, and the address does not tell them apart.
  bool isSpreadBeside(Expr size) const {
    return llvm::any_of(conjunctsOf(guard), [&](Expr part) {
      return mentions(part, size) && part.has(trait::Block & ~access.offset.traits());
    });
  }

  bool mayBeUneven(Expr size) {
    return !isPadded(size) && !isSpreadBeside(size) && !view.doubtsUneven(size) &&
           (isRoundedUp(size) || isTestedFinely(size) || isDepthOfAnyMatrix(size));
  }

  /// The tests against `size`, or a product with it, of a position that the address is made of.
  llvm::SmallVector<BoundTest, 2> ownTestsOf(Expr size) {
    llvm::SmallVector<BoundTest, 2> tests;
    for (const Expr part : conjunctsOf(guard))
      if (const BoundTest bound = part.op() == Op::IsNegative ? asBound(part) : BoundTest{};
          part.has(trait::Varying) && bound.end.exists() && mentions(bound.end, size) &&
          !testsDivisibility(bound.end, trait::Input) &&
          llvm::set_is_subset(symbolsIn(bound.position, trait::Varying),
                              symbolsIn(offset(), trait::Varying)) &&
          (layoutOf(offset(), bound.position) || testsDivisibility(offset(), trait::Varying)))
        tests.push_back(bound);
    return tests;
  }

  /// Each position is tested by itself, and the address goes no further.
  bool isPlainlyBelow(Expr size) {
    return llvm::any_of(ownTestsOf(size), [&](const BoundTest &bound) {
      const std::optional<Layout> layout = layoutOf(offset(), bound.position);
      return contentOf(bound.position) == 1 &&
             (!layout || layout->shift(trait::Varying).isConstant());
    });
  }

  /// The host holds the two equal, or the kernel stops one position at the first of them.
  bool goesWith(Expr other, Expr size) const {
    const llvm::SmallVector<Expr, 8> tests = conjunctsOf(guard);
    return other == size || llvm::is_contained(conjunctsOf(view.happens()), equal(other, size)) ||
           llvm::any_of(tests, [&](Expr test) {
             return test.op() == Op::IsNegative && test.has(trait::Varying) &&
                    asBound(test).end == size &&
                    llvm::is_contained(tests, asBound(test).position < other);
           });
  }

  /// All sizes are `round`, but for `size` and those that go with it.
  std::optional<Scenario> scenarioWith(int64_t round, Expr size, int64_t value) const {
    Assignment inputs = view.scenarios().front().inputs;
    for (auto &[input, usual] : inputs)
      if (isSize(input))
        usual = goesWith(input, size) ? value : round;
    const Scenario scenario(std::move(inputs));
    return view.admits(scenario) ? std::optional(scenario) : std::nullopt;
  }

  Expr threadsIn(const Scenario &scenario, Expr under) const {
    Expr isThread = view.happens() && under;
    for (unsigned axis = 0; axis < 3; ++axis) {
      isThread = isThread && run.threadIndex[axis] < launch.block[axis].value;
      if (!view.isStandIn() && !launch.grid[axis].value.has(trait::Unreadable))
        isThread = isThread && run.blockIndex[axis] < launch.grid[axis].value;
    }
    return scenario(isThread);
  }

  /// Whether `access` is only for the first part of the data, as a loop's first round may be.
  bool othersGoFurther(const Scenario &scenario, int64_t bytes) {
    return llvm::any_of(run.accesses, [&](const Access &other) {
      const Expr ahead = other.offset - access.offset;
      return other.buffer == access.buffer && !ahead.isConstant() &&
             (ahead.has(trait::Unreadable) ||
              solver.solve(threadsIn(scenario, readableGuard(other.guard)) &&
                           scenario(offset() + ahead) >= 2 * bytes));
    });
  }

  /// A product of sizes that are all `round`, and of a small number. What is written for several
  /// positions at once may be a thread's own result.
  bool isPlainLength(int64_t bytes, int64_t round) const {
    constexpr int64_t LargestOddFactor = 255;
    return bytes >= round * (access.isWrite ? access.bytes : 1) && bytes <= LargestWideInput &&
           bytes % round == 0 && (bytes >> llvm::countr_zero<uint64_t>(bytes)) <= LargestOddFactor;
  }

  /// Whether some thread gets to the end of so many bytes, and none further.
  bool fills(const Scenario &scenario, int64_t bytes) {
    const Expr end = scenario(offset()) + access.bytes;
    return solver.solve(threadsIn(scenario, guard) && end > bytes).isImpossible() &&
           solver.solve(threadsIn(scenario, guard) && equal(end, bytes));
  }

  std::optional<int64_t> bytesReached(const Scenario &scenario) {
    const Expr threads = threadsIn(scenario, guard);
    const Expr end = scenario(offset()) + access.bytes;
    const Solution some = threads.has(trait::Unreadable) ? Solution{} : solver.solve(threads);
    return some ? valueAt(end, solver.minimize(threads, -end, some).values) : std::nullopt;
  }

  std::optional<Overrun> atUneven(Expr size) {
    for (const auto &[round, uneven] : Scales) {
      const std::optional<Scenario> whole = scenarioWith(round, size, round);
      const std::optional<Scenario> twice = scenarioWith(round, size, 2 * round);
      if (!whole || !twice)
        continue;
      const int64_t bytes = bytesReached(*whole).value_or(0);
      if (!isPlainLength(bytes, round))
        return std::nullopt;
      const bool isSquare = bytes % (round * round) == 0 && fills(*twice, 4 * bytes);
      if ((!isSquare && !fills(*twice, 2 * bytes)) || othersGoFurther(*whole, bytes))
        return std::nullopt;
      for (const int64_t value : uneven)
        if (const std::optional<Scenario> scenario = scenarioWith(round, size, value))
          if (std::optional<Overrun> overrun =
                  past(*scenario, size,
                       isSquare ? bytes / round / round * value * value : bytes / round * value))
            return overrun;
      return std::nullopt;
    }
    return std::nullopt;
  }

  std::optional<Overrun> past(const Scenario &scenario, Expr size, int64_t bytes) {
    const int64_t elements = llvm::divideCeilSigned(bytes, access.bytes);
    const Expr element = scenario(offset()) / access.bytes;
    const Expr threads =
        threadsIn(scenario, guard) && scenario(offset()) >= elements * access.bytes;
    const Solution solution = solver.solve(threads);
    if (!solution)
      return std::nullopt;
    const auto testsThread = [](const BoundTest &test) { return test.position.has(trait::Thread); };
    return Overrun{.access = &access,
                   .basis =
                       view.isStandIn() ? Overrun::Basis::NoLaunch : Overrun::Basis::GridExtent,
                   .threads = threads,
                   .values = scenario.with(solution.values),
                   .reach = element,
                   .limit = elements,
                   .isGuarded = llvm::any_of(ownTestsOf(size), testsThread),
                   .bound = Arena::keep(BoundTest{.position = element, .end = size})};
  }

  Expr guard;
};

} // namespace

std::optional<Overrun> overrunPastImpliedLength(Solver &solver, const LaunchView &view,
                                                const Access &access) {
  return access.offset.has(trait::Thread | trait::DeviceCounter) && !view.scenarios().empty() &&
                 !view.launch.threadsPerBlock().has(trait::Unreadable)
             ? ImpliedLengthCheck(solver, view, access).find()
             : std::nullopt;
}

} // namespace dcu
