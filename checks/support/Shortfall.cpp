#include "checks/support/Shortfall.h"

#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"
#include "checks/support/Lanes.h"
#include "checks/support/Miscount.h"
#include "checks/support/Threshold.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

/// Different tests of one run that are followed up.
constexpr size_t MaxTests = 12;
/// What the inputs are multiplied by, to get past a cap on the grid.
constexpr int64_t Growths[] = {1 << 6, 1 << 12, 1 << 18};

/// One whose stride is known.
std::optional<Layout> fixedLayoutOf(Expr offset, Expr position) {
  const std::optional<Layout> layout = layoutOf(offset, position);
  return layout && layout->bytes.isConstant() ? layout : std::nullopt;
}

/// As in a triangle, where a row is held against a column.
bool comparesAxes(Expr test) {
  const auto isOnSide = [&](unsigned axis, int sign) {
    return llvm::any_of(termsOf(test.operand(0)), [&](Term term) {
      return term.coefficient * sign > 0 && term.atom.has(trait::block(axis));
    });
  };
  return test.op() == Op::IsNegative &&
         ((isOnSide(0, 1) && isOnSide(1, -1)) || (isOnSide(0, -1) && isOnSide(1, 1)));
}

/// As in `blockIdx.x > 0`.
bool skipsFirstThreads(Expr test) {
  return test.op() == Op::IsNegative && (test.traits() & ~trait::Position) == 0 &&
         llvm::all_of(termsOf(test.operand(0)), [](Term term) { return term.coefficient < 0; });
}

/// A thread that a branch turns away is there, and so is not the launch's fault.
Expr withoutBranches(Expr guard) {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(withoutUnreadable(guard));
  llvm::erase_if(parts, [](Expr part) {
    return (part.has(trait::Position) && part.op() == Op::IsNonZero) || skipsFirstThreads(part) ||
           anyIn(part, trait::Block, comparesAxes);
  });
  return allOf(parts);
}

Expr forSomeData(const Access &access) {
  return guardForSomeData(withoutTestsOfReals(access.guard));
}

/// The kernel itself leaves out part of each block, as for the border of a tile.
bool isForSomeThreads(const Access &access, const BoundTest &test) {
  return test.position.has(trait::Block) && llvm::any_of(conjunctsOf(access.guard), [&](Expr part) {
           return part.op() == Op::IsNegative && part.has(test.position.traits() & trait::Thread) &&
                  part.has(trait::Input | trait::Unreadable) &&
                  !part.has(trait::Block | trait::DeviceCounter);
         });
}

/// As `threadIdx.x % 64` is.
bool isColumnOfTile(Expr atom) {
  return atom.op() == Op::Remainder && atom.operand(0).symbol() &&
         (atom.traits() & ~trait::Thread) == 0;
}

/// Also in steps, as from elements to waves and from those to blocks.
bool roundsUp(const Derivation *count, Expr extent) {
  return llvm::any_of(roundingsIn(count), [&](const Rounding &rounding) {
    return (rounding.extent == extent && rounding.direction == Rounding::Direction::Up) ||
           roundsUp(rounding.extentDerivation, extent);
  });
}

class ShortfallFinder {
public:
  ShortfallFinder(CheckContext &context, const LaunchView &view)
      : context(context), solver(context.solver), view(view), launch(view.launch),
        run(*launch.run) {}

  std::optional<Shortfall> find() {
    std::optional<Shortfall> best;
    llvm::DenseSet<std::pair<Expr, Expr>> seen;
    for (const BoundTest &test : run.boundTests) {
      if (seen.size() == MaxTests || !isCandidate(test) ||
          !seen.insert({test.position, test.end}).second)
        continue;
      if (const Access *work = workUnder(test, Scenario({}));
          !work || (!work->isWrite && hasTighterTestForWrites(test)))
        continue;
      for (const Scenario &scenario : scenariosFor(test)) {
        const Access *access = workUnder(test, scenario);
        std::optional<Shortfall> found =
            access ? inScenario(test, *access, scenario) : std::nullopt;
        if (found && !found->mayBreakContract)
          return found;
        if (found && !best && !launch.hasGuessedSizes)
          best.emplace(*found);
      }
    }
    return best;
  }

private:
  bool isCandidate(const BoundTest &test) const {
    Substitution withoutHalos;
    for (const Expr halo : halosIn(run, test.position))
      withoutHalos.bind(halo, 0);
    const llvm::SmallVector<Term, 8> terms = termsOf(withoutHalos(test.position));
    // A start or a grouping that the caller gives is one of several, for all that is known here.
    const bool hasOwnStart = llvm::any_of(terms, [&](Term term) {
      const bool groupsBlocks = term.atom.op() == Op::Divide && !term.atom.has(trait::Thread);
      return (!term.atom.has(trait::Varying) || groupsBlocks) && term.atom.has(trait::Input) &&
             !llvm::set_is_subset(inputsIn(term.atom), shaping);
    });
    // Where a tile of several rows starts says nothing of the elements between two starts.
    const bool isStartOfTile = !test.position.has(trait::Thread | trait::DeviceCounter) &&
                               symbolsIn(test.position, trait::Block).size() > 1;
    return !test.end.has(trait::Unreadable | trait::DeviceProperty) &&
           !test.position.has(trait::Unreadable) && isTiedToGrid(test) && !isStartOfTile &&
           !view.doubtsUneven(test.end) && !test.isAsserted && !hasOwnStart &&
           llvm::all_of(terms, [](Term term) {
             return term.coefficient > 0 &&
                    (term.atom.op() <= Op::Divide || isColumnOfTile(term.atom));
           });
  }

  bool hasWrongCount(const BoundTest &test) const {
    return hasAxesSwapped(launch, test) || miscountFor(view, test) == Miscount::OtherBound;
  }

  /// Two sizes that were lost may be one, so the grid must have no others than the bound and the
  /// block.
  bool isTiedToGrid(const BoundTest &test) const {
    const ExprSet tested = inputsIn(test.end + launch.threadsPerBlock());
    return !launch.hasGuessedSizes || hasWrongCount(test) ||
           llvm::all_of(llvm::seq(3U), [&](unsigned axis) {
             return !test.position.has(trait::block(axis)) ||
                    llvm::set_is_subset(inputsIn(launch.grid[axis].value), tested);
           });
  }

  /// An access at the position, which the test keeps from happening past the end. Writes first.
  const Access *workUnder(const BoundTest &test, const Scenario &scenario) const {
    const ExprSet positions = symbolsIn(test.position, trait::Varying);
    const Expr holds = test.position < test.end;
    const Access *read = nullptr;
    for (const Access &access : run.accesses) {
      if (access.order < test.order || access.buffer->isDeclaredArray() ||
          withAnyStrides(access.offset).has(trait::Unreadable) ||
          !llvm::all_of(
              positions, [&](Expr symbol) { return mentions(access.offset, symbol); }) ||
          !(holds.is(1) || isUnder(access, test)) || scenario(access.guard).is(0) ||
          isForSomeThreads(access, test) ||
          llvm::is_contained(conjunctsOf(access.guard), !equal(test.position, test.end - 1)))
        continue;
      // A constant of the kernel's is a bound on the data only if the buffer has that length.
      if (!test.isOfArgument &&
          !(access.buffer->bytes.exists() && access.buffer->bytes == test.end * access.bytes))
        continue;
      if (access.isWrite)
        return &access;
      read = read ? read : &access;
    }
    return read;
  }

  /// Reads may be let into a border round the elements that are written.
  bool hasTighterTestForWrites(const BoundTest &loose) const {
    return llvm::any_of(run.boundTests, [&](const BoundTest &test) {
      const Expr margin = (loose.end - loose.position) - (test.end - test.position);
      const Access *work =
          margin.constant().value_or(0) > 0 ? workUnder(test, Scenario({})) : nullptr;
      return work && work->isWrite;
    });
  }

  /// The host has compared what the grid is made for with another size, and passes the larger.
  bool isLargerOfTwo(Expr end) const {
    return end.op() == Op::Max &&
           llvm::any_of(end.operands(), [&](Expr size) { return isRoundedUpFrom(size); });
  }

  /// The grid has blocks for this bound along an axis where the kernel never asks which is its own.
  bool ignoresItsBlocks(const BoundTest &test) const {
    return !test.position.has(trait::Block | trait::DeviceCounter) &&
           llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
             return test.position.has(trait::thread(axis)) &&
                    (usedAxes & trait::block(axis)) == 0 &&
                    llvm::any_of(roundingsIn(launch.grid[axis].derivation),
                                 [&](const Rounding &count) { return count.extent == test.end; });
           });
  }

  Expr lengthOfGrid(const BoundTest &test) const {
    return run.blockIndex[0].symbol()
               ? coefficientOf(test.position, run.blockIndex[0]) * launch.grid[0].value
               : 0;
  }

  /// A block takes less than the piece that the grid is counted in, which shows only in many.
  bool takesShortPieces(const BoundTest &test, const Scenario &scenario) const {
    return !test.position.has(trait::DeviceCounter) &&
           llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
             const auto isLonger = [&](const Rounding &count) {
               return count.extent == test.end &&
                      scenario(coefficientOf(test.position, run.blockIndex[axis]) < count.piece)
                          .is(1);
             };
             return test.position.has(trait::block(axis)) && test.position.has(trait::Thread) &&
                    llvm::any_of(roundingsIn(launch.grid[axis].derivation), isLonger);
           });
  }

  /// A loop over the data takes longer steps than the grid is long.
  bool stepsPastGrid(const BoundTest &test, const Scenario &scenario) const {
    const ExprSet counters = symbolsIn(test.position, trait::DeviceCounter);
    if (counters.size() != 1 || (test.position.traits() & trait::Block) != trait::block(0))
      return false;
    return scenario(coefficientOf(test.position, counters.front()) > lengthOfGrid(test)).is(1);
  }

  std::vector<Scenario> scenariosFor(const BoundTest &test) const {
    std::vector<Scenario> scenarios(view.scenarios().begin(), view.scenarios().end());
    if (isLargerOfTwo(test.end) && !scenarios.empty())
      scenarios.push_back(view.lowering(scenarios.front(), shaping));
    const bool isCapped = llvm::any_of(launch.grid, [](const Quantity &side) {
      return anyIn(side.value, trait::Input,
                   [](Expr part) { return part.op() == Op::Min || part.op() == Op::Select; });
    });
    const bool isMiscounted = hasWrongCount(test);
    if (scenarios.empty() ||
        !(isCapped || isMiscounted || ignoresItsBlocks(test) ||
          stepsPastGrid(test, scenarios.front()) || takesShortPieces(test, scenarios.front())))
      return scenarios;
    const ExprSet sizes = sizesAmong(launch, inputsIn(test.end));
    const Scenario start =
        isMiscounted ? view.lowering(scenarios.front(), llvm::set_difference(shaping, sizes))
                     : scenarios.front();
    for (const int64_t growth : Growths)
      if (const std::optional<Scenario> large = view.raising(start, sizes, growth);
          large && large->valueOf(test.end) < INT32_MAX)
        scenarios.push_back(*large);
    return scenarios;
  }

  /// Then no thread runs, which is `launch-limits`' to say.
  bool isRefused(const Scenario &scenario) const {
    return scenario.valueOf(launch.threadsPerBlock()) > context.program.target.maxThreadsPerBlock ||
           llvm::any_of(launch.grid, [&](const Quantity &side) {
             return scenario.valueOf(side.value * launch.threadsPerBlock()) > INT32_MAX;
           });
  }

  bool isLooserThanAnother(const BoundTest &test, const Access &access,
                           const Scenario &scenario) const {
    return llvm::any_of(run.boundTests, [&](const BoundTest &other) {
      return other.position == test.position && isUnder(access, other) &&
             scenario(other.end < test.end).is(1);
    });
  }

  std::optional<Shortfall> inScenario(const BoundTest &test, const Access &access,
                                      const Scenario &scenario) {
    const Expr position = scenario(test.position);
    const int64_t end = scenario.valueOf(test.end).value_or(0);
    const int64_t start = position.constantPart();
    const int64_t step = contentOf(position - start);
    if (isRefused(scenario) || step == 0 || end <= start || end >= INT32_MAX ||
        test.end.has(trait::HostCounter) || isLooserThanAnother(test, access, scenario) ||
        !solver.solve(scenario(view.isThread() && forSomeData(access))))
      return std::nullopt;
    const auto isLeftOut = [&](int64_t wanted) {
      return wanted < end && !isTaken(test, scenario, wanted) &&
             (ignoresItsBlocks(test) || !isDoneAnyway(access, test, scenario, wanted));
    };
    const int64_t last = end - 1 - (end - 1 - start) % step;
    const int64_t threads = scenario.valueOf(launch.threadsPerBlock()).value_or(0);
    const bool isPartialRun = step > 1 && start == step - 1 && last != end - 1 &&
                              isLastOfRun(access, test, scenario, step);
    int64_t missing = 0;
    if (const int64_t afterGrid = start + scenario.valueOf(lengthOfGrid(test)).value_or(0);
        stepsPastGrid(test, scenario) && isLeftOut(afterGrid))
      missing = afterGrid;
    else if (isLeftOut(last))
      missing = last;
    else if (position.has(trait::DeviceCounter) && isLeftOut(start + threads * step))
      missing = start + threads * step;
    else if (isPartialRun && !isDoneAnyway(access, test, scenario, last + step))
      return Shortfall{&test, &access, scenario, last + 1, end, true, false};
    else
      return offDiagonal(test, access, scenario, end);
    // Back to the first of the positions that are left out before it.
    int64_t taken = start;
    while (missing - taken > step) {
      const int64_t middle = taken + (missing - taken) / step / 2 * step;
      (isTaken(test, scenario, middle) ? taken : missing) = middle;
    }
    if (isExplainedByRounding(test, access, scenario, end - missing))
      return std::nullopt;
    const bool loopsToEnd =
        position.has(trait::DeviceCounter) && llvm::any_of(conjunctsOf(test.guard), [&](Expr part) {
          return part.has(trait::DeviceCounter) &&
                 llvm::set_is_subset(inputsIn(test.end), inputsIn(part));
        });
    const bool isKnownToGrid =
        (shapesLaunch(test.end, scenario) || ignoresItsBlocks(test) || isLargerOfTwo(test.end) ||
         miscountFor(view, test) != Miscount::None || fillsLongerArray(test, scenario)) &&
        (!test.end.isConstant() || !position.has(trait::Block) || !hasInputs(position));
    return Shortfall{&test,
                     &access,
                     scenario,
                     missing,
                     end,
                     false,
                     (!loopsToEnd && !isKnownToGrid) || countsOnCallersBlock(test)};
  }

  /// Two coordinates are made of one index, and the launch has another that the kernel never reads.
  std::optional<Shortfall> offDiagonal(const BoundTest &test, const Access &access,
                                       const Scenario &scenario, int64_t end) {
    const auto isCoordinate = [&](const BoundTest &one) {
      return isOwnBound(one) && one.position.has(trait::Thread) && isUnder(access, one) &&
             llvm::all_of(variablesOf(one.position), [](Expr part) { return part.symbol(); });
    };
    if (!access.isWrite || !isCoordinate(test))
      return std::nullopt;
    for (unsigned axis = 1; axis < 3; ++axis) {
      const bool skipsBlocks =
          run.blockIndex[axis].symbol() && (usedAxes & trait::block(axis)) == 0;
      const bool skipsThreads =
          run.threadIndex[axis].symbol() && (usedAxes & trait::thread(axis)) == 0;
      if (skipsBlocks == skipsThreads || !test.position.has(trait::axis(axis)))
        continue;
      const int64_t wanted =
          skipsBlocks ? scenario.valueOf(launch.block[axis].value).value_or(end) : 1;
      for (const BoundTest &other : run.boundTests)
        if (wanted < end && other.position != test.position && isCoordinate(other) &&
            solver
                .solve(scenario(view.isThread() && equal(other.position, 0) &&
                                equal(test.position, wanted)))
                .isImpossible())
          return Shortfall{&test, &access, scenario, wanted, end, false, false, &other};
    }
    return std::nullopt;
  }

  /// Each thread puts one element into a shared array that is made for more than there are threads.
  bool fillsLongerArray(const BoundTest &test, const Scenario &scenario) const {
    return llvm::any_of(run.accesses, [&](const Access &fill) {
      const Expr bytes = fill.buffer->bytes;
      return fill.isWrite && fill.buffer->isShared() && fill.buffer->hasReadableSize() &&
             fill.guard == (test.position < test.end) &&
             fill.offset == test.position * fill.bytes &&
             scenario(bytes >= test.end * fill.bytes).is(1) &&
             (bytes.isConstant() || bytes == test.end * fill.bytes);
    });
  }

  /// A caller passes the block where the position is written for one size of it, or passes what the
  /// grid is divided by apart from the block.
  bool countsOnCallersBlock(const BoundTest &test) const {
    return launch.hasUnseenCallers && llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
             const Expr side = launch.block[axis].value;
             const auto isCallersPiece = [&](const Rounding &rounding) {
               return rounding.piece.symbol() && rounding.piece != side &&
                      (side.isConstant() || side.symbol()) &&
                      !view.passedInputs().contains(rounding.piece);
             };
             return test.position.has(trait::thread(axis)) &&
                    ((side.symbol() && !mentions(test.position, side) &&
                      !mentions(test.end, side)) ||
                     llvm::any_of(roundingsIn(launch.grid[axis].derivation), isCallersPiece));
           });
  }

  /// Whether the launch changes with each input that `size` changes with.
  bool shapesLaunch(Expr size, const Scenario &scenario) const {
    const Expr threads = launch.threadsPerBlock() * launch.grid[0].value * launch.grid[1].value *
                         launch.grid[2].value;
    return llvm::set_is_subset(inputsIn(size), shaping) &&
           llvm::all_of(inputsIn(size), [&](Expr input) {
             const auto movesWith = [&](Expr expr) {
               return llvm::any_of(std::array<int64_t, 2>{1, Growths[1]}, [&](int64_t other) {
                 Assignment values = scenario.inputs;
                 values[input] = other;
                 return valueAt(expr, values) != valueAt(expr, scenario.inputs);
               });
             };
             return movesWith(threads) || !movesWith(size);
           });
  }

  bool hasInputs(Expr position) const {
    return llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
      return position.has(trait::block(axis)) && launch.grid[axis].value.has(trait::Input);
    });
  }

  /// The test is of the last of `length` elements, which the access begins at the first of.
  bool isLastOfRun(const Access &access, const BoundTest &test, const Scenario &scenario,
                   int64_t length) const {
    const std::optional<Layout> layout =
        fixedLayoutOf(scenario(access.offset), scenario(test.position));
    return layout && access.isWrite && layout->bytes * length == Expr(access.bytes) &&
           !test.end.isConstant() && isRoundedUpFrom(test.end);
  }

  bool isRoundedUpFrom(Expr extent) const {
    return llvm::any_of(launch.grid,
                        [&](const Quantity &side) { return roundsUp(side.derivation, extent); });
  }

  /// A grid that is rounded down is another check's, and `i <= n` may be a guard that is too wide.
  bool isExplainedByRounding(const BoundTest &test, const Access &access, const Scenario &scenario,
                             int64_t left) const {
    const Buffer &buffer = *access.buffer;
    const Expr bytes = buffer.hasReadableSize() ? buffer.bytes : buffer.askedBytes;
    if (isRoundedUpFrom(test.end - 1) && !(bytes.exists() && bytes == test.end * access.bytes))
      return true;
    bool isFloored = false;
    for (const Quantity &side : launch.grid)
      walkDerivation(side.derivation, [&](const Derivation &step) {
        if (step.value == test.end)
          return false;
        if (step.isDivision() && !step.value.has(trait::Unreadable)) {
          const Rounding rounding = roundingOf(step);
          const bool addsBlockForRest = anyIn(side.value, trait::Input, [&](Expr part) {
            return part == rounding.extent % rounding.piece;
          });
          isFloored |= rounding.direction != Rounding::Direction::Up &&
                       !isRoundedUpFrom(rounding.extent + 1) && !addsBlockForRest &&
                       !scenario(rounding.extent % rounding.piece).is(0) &&
                       left * 2 < scenario.valueOf(test.end).value_or(0) +
                                      scenario.valueOf(rounding.piece).value_or(0);
        }
        return true;
      });
    return isFloored;
  }

  /// Whether a thread may bring `wanted` to any test of the same bound.
  bool isTaken(const BoundTest &like, const Scenario &scenario, int64_t wanted) {
    llvm::DenseSet<std::pair<Expr, Expr>> asked;
    const auto takes = [&](const BoundTest &test) {
      const Expr shift = test.end - like.end;
      return shift.isConstant() && (&test == &like || sharesAxis(test, like)) &&
             (shift.is(0) || !test.end.isConstant()) &&
             asked.insert({test.position, test.guard}).second &&
             !solver
                  .solve(scenario(view.isThread() && withoutBranches(test.guard) &&
                                  equal(test.position - shift, wanted)))
                  .isImpossible();
    };
    return takes(like) || llvm::any_of(run.boundTests, takes);
  }

  /// A square's two sides have one bound, and a position on one says nothing of the other.
  static bool sharesAxis(const BoundTest &a, const BoundTest &b) {
    return llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
      return a.position.has(trait::axis(axis)) && b.position.has(trait::axis(axis));
    });
  }

  /// Whether the element at `wanted` is outside its buffer, or is reached in another way.
  bool isDoneAnyway(const Access &like, const BoundTest &test, const Scenario &scenario,
                    int64_t wanted) {
    const Expr offset = scenario(withAnyStrides(like.offset));
    const Expr position = scenario(test.position);
    const std::optional<Layout> layout = fixedLayoutOf(offset, position);
    const bool isShared = llvm::any_of(context.program.launches, [&](const Launch *other) {
      // A loop's rounds may take different branches.
      const Expr both = other->condition && launch.condition;
      return other != &launch && (!both.is(0) || launch.condition.has(trait::HostCounter)) &&
             takesAnotherPart(*other, like);
    });
    if (isShared || !layout)
      return isShared || like.offset.has(trait::HostCounter);
    if (isInTile(test, *layout, scenario))
      return true;
    const Solution some = solver.solve(scenario(view.isThread() && forSomeData(like)));
    const Expr byte = layout->bytes * wanted + valueAt(layout->rest, some.values).value_or(0);
    // A tensor's count of elements is an input apart from its sides.
    const bool isSizedApart =
        like.buffer->isTensor && like.buffer->hasReadableSize() && hasWrongCount(test) &&
        llvm::none_of(inputsIn(test.end),
                      [&](Expr size) { return mentions(like.buffer->bytes, size); });
    if (like.buffer->hasReadableSize() && !isSizedApart &&
        !scenario(byte < like.buffer->bytes).is(1))
      return true;
    return llvm::any_of(run.accesses, [&](const Access &access) {
      if (access.buffer != like.buffer || access.isWrite != like.isWrite)
        return false;
      // Rows overlap by chance where their stride is an input of its own.
      Expr inSameRow = 1;
      if ((access.offset - like.offset).isConstant() &&
          (test.position.has(trait::Block) || !isRoundedUpFrom(test.end)))
        for (const Expr other : symbolsIn(layout->rest, trait::Position))
          inSameRow = inSameRow && equal(other, some.values.lookup(other));
      // Data picks its place within the row of the same position.
      if (access.offset.has(trait::Unreadable) && isUnder(access, test) &&
          layout->bytes != Expr(like.bytes) &&
          scenario(withoutTermsOf(access.offset, trait::Unreadable)) == position * layout->bytes)
        return false;
      const Expr start = withAnyStrides(access.offset);
      return start.has(trait::Unreadable) ||
             !solver
                  .solve(scenario(view.isThread() && withoutUnreadable(access.guard) &&
                                  start <= byte && byte < start + access.bytes) &&
                         inSameRow)
                  .isImpossible();
    });
  }

  /// Each block starts some blocks' lengths after the last, well before the end: the bound is on
  /// all the data, and the position is within one block's share of it.
  bool isInTile(const BoundTest &test, const Layout &layout, const Scenario &scenario) const {
    return !test.position.has(trait::Block) && llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
      if (!run.blockIndex[axis].symbol() || !test.position.has(trait::thread(axis)))
        return false;
      const Expr stride = coefficientOf(layout.rest, run.blockIndex[axis]);
      return scenario(stride > 0 && stride < layout.bytes * test.end &&
                      equal(stride % (layout.bytes * launch.block[axis].value), 0))
          .is(1);
    });
  }

  /// Whether `other` starts further into the buffer, by its pointer or by an index that it is
  /// given.
  bool takesAnotherPart(const Launch &other, const Access &like) const {
    const Expr base = like.offset - offsetFromArgument(launch, like);
    bool isMoved = false;
    other.forEachArgument([&](const Argument &argument, const std::string &) {
      isMoved |= argument.buffer == like.buffer && argument.number.value != base;
    });
    return isMoved ||
           (other.run && llvm::any_of(other.run->accesses, [&](const Access &access) {
              const Expr further = withoutTermsOf(access.offset - like.offset, trait::Varying);
              return access.buffer == like.buffer && access.isWrite == like.isWrite &&
                     further.range().high >= like.bytes * context.program.target.wavefront / 2;
            }));
  }

  CheckContext &context;
  Solver &solver;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
  const ExprSet shaping = view.shapingInputs();
  const Traits usedAxes = axesUsedBy(run);
};

} // namespace

std::optional<Shortfall> shortfallOf(CheckContext &context, const LaunchView &view) {
  const Launch &launch = view.launch;
  const bool isReadable = llvm::none_of(
      llvm::concat<const Quantity>(launch.grid, launch.block), [](const Quantity &side) {
        // A cap is one whatever the device makes it.
        return side.value.has(trait::Unreadable) ||
               (side.value.has(trait::DeviceProperty) && side.value.op() != Op::Min);
      });
  if (view.isStandIn() || !isReadable || view.doubtsGrid() || !launch.run->isReadToEnd())
    return std::nullopt;
  return ShortfallFinder(context, view).find();
}

} // namespace dcu
