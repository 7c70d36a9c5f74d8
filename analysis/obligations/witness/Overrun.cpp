#include "analysis/obligations/witness/Overrun.h"

#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/Excuse.h"
#include "analysis/obligations/witness/FilledArray.h"
#include "analysis/obligations/witness/FoldedIndex.h"
#include "analysis/obligations/witness/GridExtent.h"
#include "analysis/obligations/witness/ImpliedLength.h"
#include "analysis/obligations/witness/Matrix.h"
#include "analysis/obligations/witness/Overhang.h"
#include "analysis/obligations/witness/ReadableCases.h"
#include "analysis/obligations/witness/StatedBound.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/obligations/witness/Window.h"

#include "llvm/ADT/Sequence.h"

namespace dcu {
namespace {

/// The loaded values in `offset`, if a mask, a modulus or a guard bounds each of them.
std::optional<ExprSet> boundedLoads(Expr offset, Expr guard) {
  ExprSet loads = symbolsIn(offset, trait::Unreadable);
  if (loads.empty())
    return loads;
  if (offset.has(trait::Unknown) || loads.size() > 1)
    return std::nullopt;
  const Expr loaded = loads.front();
  const bool isGuarded = llvm::any_of(conjunctsOf(guard), [&](Expr part) {
    return part.op() == Op::IsNegative && coefficientOf(part.operand(0), loaded).is(1) &&
           symbolsIn(part, trait::Unreadable).size() == 1;
  });
  const bool isMasked = llvm::all_of(termsOf(offset), [](Term term) {
    const Op op = term.atom.op();
    return !term.atom.has(trait::Loaded) || op == Op::Remainder || op == Op::Min ||
           (op == Op::BitAnd &&
            (term.atom.operand(0).isConstant() || term.atom.operand(1).isConstant()));
  });
  return isGuarded || isMasked ? std::optional(loads) : std::nullopt;
}

/// By what the grid and the kernel's own tests say of the data, whatever is allocated.
std::optional<Overrun> overrunPastTests(Solver &solver, const LaunchView &view,
                                        const Access &access) {
  for (const auto find : {overrunPastStatedBound, overrunOfFoldedIndex, overhangOf,
                          overrunPastMatrix, overrunInWindow, overrunPastImpliedLength})
    if (std::optional<Overrun> overrun = find(solver, view, access))
      return overrun;
  return std::nullopt;
}

class AllocationCheck {
public:
  AllocationCheck(Solver &solver, const LaunchView &view, const Access &access)
      : solver(solver), view(view), launch(view.launch), access(access) {}

  std::optional<Overrun> find() {
    const Expr bytes = access.buffer->bytes;
    const std::optional<ExprSet> loads = boundedLoads(access.offset, access.guard);
    if (!loads)
      return access.buffer->isDeclaredArray() ? std::nullopt
                                              : overrunPastExtent(solver, view, access);
    if (bytes.has(trait::Unreadable))
      return std::nullopt;
    const Expr pastEnd = access.offset + access.bytes > bytes;
    const Expr beforeStart = loads->empty() ? access.offset < 0 : Expr(0);
    if (pastEnd.is(0) && beforeStart.is(0))
      return std::nullopt;
    const Expr guard = readableGuard(access.guard, *loads) &&
                       isInSureRound(access.offset + access.guard, view.happens());
    const bool isLeftOut = access.buffer->kind == Buffer::Kind::DynamicShared && bytes.is(0);
    const bool isAlikeInAllBlocks =
        launch.threadsPerBlock().isConstant() && !(guard && pastEnd).has(trait::Block);
    bool mayBeTooSmall = false;
    const std::vector<Scenario> scenarios = withLargerUse();
    for (const bool isBefore : {true, false}) {
      const Expr question = view.isThread() && guard && (isBefore ? beforeStart : pastEnd);
      const bool isDoubted =
          view.doubts(guard && pastEnd) || (view.doubtsGrid() && !isAlikeInAllBlocks);
      if (question.is(0) || (isDoubted && (isBefore || !isShortAtAnySize(question))))
        continue;
      for (const Scenario &scenario : isBefore ? view.scenarios() : llvm::ArrayRef(scenarios)) {
        const Expr threads = scenario(question && (isLeftOut || bytes > 0));
        const Solution solution = solver.solve(threads);
        if (!solution || isLooseDataGuard(scenario, question, *loads))
          continue;
        const Excuse excuse =
            excuseFor(solver, view, access, scenario, {question, guard, isBefore});
        if (excuse == Excuse::Likely) {
          mayBeTooSmall |= !isBefore;
          continue;
        }
        Overrun overrun{&access, Overrun::Basis::Allocation, threads,
                        scenario.with(solution.values), scenario(access.offset)};
        overrun.limit = valueAt(bytes, overrun.values).value_or(0);
        overrun.isBeforeStart = isBefore;
        overrun.mayBreakContract = excuse == Excuse::Unlikely;
        classify(overrun, scenario);
        return overrun;
      }
    }
    // A size that has nothing to do with the grid tells no more than none does.
    if (mayBeTooSmall && !access.buffer->isDeclaredArray()) {
      const std::optional<Overrun> overrun = overrunPastExtent(solver, view, access);
      return overrun ? overrun : overrunPastTests(solver, view, access);
    }
    if (!loads->empty())
      return std::nullopt;
    const std::optional<Overrun> overrun = inFixedGrid(guard);
    return overrun ? overrun : inFixedBuffer(guard);
  }

private:
  /// The natural ones, and ones with so much more data that the host's loop has a second round, the
  /// block is a larger one, or a loop has much to put in a shared array.
  std::vector<Scenario> withLargerUse() const {
    constexpr int64_t Growth = 16;
    std::vector<Scenario> scenarios(view.scenarios().begin(), view.scenarios().end());
    if (scenarios.empty())
      return scenarios;
    if (view.isStandIn()) {
      // Its usual grid is one row, which a stencil leaves out as a border.
      if (const std::optional<Scenario> taller =
              access.buffer->isDeclaredArray() && access.guard.has(trait::block(1))
                  ? view.raising(scenarios.front(),
                                 inputsIn(launch.grid[1].value + launch.grid[2].value), Growth)
                  : std::nullopt)
        scenarios.push_back(*taller);
      return scenarios;
    }
    for (const Expr round : symbolsIn(access.offset, trait::HostCounter))
      for (const int64_t growth : {Growth * Growth, Growth * Growth * Growth * Growth})
        if (const std::optional<Scenario> longer =
                scenarios.back()(Substitution(round, 1)(view.happens())).is(0)
                    ? view.raising(scenarios.front(), inputsIn(access.buffer->bytes), growth)
                    : std::nullopt)
          scenarios.push_back(*longer);
    if (access.buffer->kind != Buffer::Kind::Shared)
      return scenarios;
    if (const Expr side = launch.block[0].value;
        side.op() == Op::Select && llvm::all_of(choicesOf(side), std::mem_fn(&Expr::isConstant)))
      if (const std::optional<Scenario> larger =
              view.raising(scenarios.front(), inputsIn(side), Growth * Growth * Growth))
        scenarios.push_back(*larger);
    if (!access.isWrite || !access.offset.has(trait::DeviceCounter))
      return scenarios;
    for (const BoundTest *test : view.sizeTests())
      if (const std::optional<Scenario> longer =
              test->end.symbol() && access.offset == test->position * access.bytes &&
                      !view.shapingInputs().contains(test->end)
                  ? view.raising(scenarios.front(), inputsIn(test->end), Growth)
                  : std::nullopt)
        scenarios.push_back(*longer);
    return scenarios;
  }

  /// Shared memory grows with the sizes and is too small for the least and for all usual ones, so
  /// no check that cannot be read helps.
  bool isShortAtAnySize(Expr overruns) {
    const ExprSet sizes = inputsIn(access.buffer->bytes);
    const auto holdsIn = [&](const Scenario &scenario) {
      return static_cast<bool>(solver.solve(scenario(overruns)));
    };
    return access.buffer->kind == Buffer::Kind::DynamicShared && !sizes.empty() &&
           !view.scenarios().empty() && llvm::all_of(view.scenarios(), holdsIn) &&
           holdsIn(view.lowering(view.scenarios().front(), sizes, 2));
  }

  /// The buffer has a fixed length, and its index grows with a size that nothing checks.
  std::optional<Overrun> inFixedBuffer(Expr guard) {
    const Expr bytes = access.buffer->bytes;
    if (!bytes.isConstant() || access.buffer->isDeclaredArray() ||
        !access.offset.has(trait::Block) || access.offset.has(trait::Input | trait::HostCounter) ||
        view.doubtsGrid() || view.scenarios().empty())
      return std::nullopt;
    for (const int64_t growth : {1 << 4, 1 << 8, 1 << 12, 1 << 16}) {
      const std::optional<Scenario> large =
          view.raising(view.scenarios().front(), view.shapingInputs(), growth);
      const Expr threads =
          large ? (*large)(view.isThread() && guard && access.offset + access.bytes > bytes) : 0;
      // The size has to be that of other data, or it is the caller's word for this buffer's.
      if (const Solution solution = sizesOtherBuffer() ? solver.solve(threads) : Solution{})
        return Overrun{.access = &access,
                       .threads = threads,
                       .values = large->with(solution.values),
                       .reach = access.offset,
                       .limit = bytes.constantPart(),
                       .isGuarded = true,
                       .mayBreakContract = true};
    }
    return std::nullopt;
  }

  bool sizesOtherBuffer() const {
    const ExprSet shaping = view.shapingInputs();
    return llvm::any_of(launch.run->accesses, [&](const Access &other) {
      return other.buffer->hasReadableSize() &&
             llvm::any_of(inputsIn(other.buffer->bytes),
                          [&](Expr size) { return shaping.contains(size); });
    });
  }

  /// The grid is a constant and the kernel is told the buffer's length, but does not look at it.
  std::optional<Overrun> inFixedGrid(Expr guard) {
    const Expr bytes = access.buffer->bytes;
    const ExprSet sizes = inputsIn(bytes);
    const bool isFixed =
        llvm::all_of(launch.grid, [](const Quantity &side) { return side.value.isConstant(); });
    if (!isFixed || sizes.size() != 1 || !view.passedInputs().contains(sizes.front()) ||
        access.buffer->isDeclaredArray() || guard.has(trait::Varying) || view.doubts(bytes) ||
        !access.offset.has(trait::Thread) || (access.offset.traits() & ~trait::Position) != 0 ||
        !launch.threadsPerBlock().isConstant() ||
        coefficientOf(bytes, sizes.front()) != Expr(access.bytes))
      return std::nullopt;
    const Expr question =
        view.isThread() && guard && access.offset + access.bytes > bytes && sizes.front() >= 2;
    const Solution solution = solver.solve(question);
    if (!solution)
      return std::nullopt;
    const Assignment values = solver.minimize(question, -sizes.front(), solution).values;
    return Overrun{.access = &access,
                   .threads = question && equal(sizes.front(), values.lookup(sizes.front())),
                   .values = values,
                   .reach = access.offset,
                   .limit = valueAt(bytes, values).value_or(0),
                   .mayBreakContract = true};
  }

  /// A test of a loaded index that is far from the buffer's length is about something else. So is a
  /// mask of many times that length, which takes a field out of a word.
  bool isLooseDataGuard(const Scenario &scenario, Expr question, const ExprSet &loads) {
    constexpr int64_t FarTimes = 16;
    if (loads.empty())
      return false;
    const Expr bytes = access.buffer->bytes;
    const Expr row = coefficientOf(access.offset, loads.front());
    const Expr far = row.is(0) ? bytes * FarTimes : bytes + maximum(row, access.bytes);
    return static_cast<bool>(solver.solve(scenario(question && access.offset > far)));
  }

  /// The guard is missing if the first thread too many on some axis has nothing to stop it.
  void classify(Overrun &overrun, const Scenario &scenario) {
    overrun.isGuarded = true;
    if (access.buffer->isDeclaredArray() || overrun.isBeforeStart)
      return;
    bool hasPositionGuard = false;
    bool usesPosition = false;
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (!access.offset.has(trait::axis(axis)))
        continue;
      usesPosition = true;
      const bool isLimited = anyLimits(access.guard, trait::axis(axis));
      hasPositionGuard |= isLimited;
      const std::optional<Extent> extent = extentOf(view, scenario, axis);
      const std::optional<int64_t> blocks = scenario.valueOf(launch.grid[axis].value);
      if (!isLimited && extent && blocks && *blocks * extent->piece > extent->length) {
        overrun.isGuarded = false;
        overrun.axis = axis;
        return;
      }
    }
    overrun.isGuarded = hasPositionGuard || !usesPosition;
  }

  Solver &solver;
  const LaunchView &view;
  const Launch &launch;

  const Access &access;
};

/// The buffer's count of elements is the very size that guards the access, and the index is made of
/// no other. What is asked for may be padded, so this is no proof of a fault.
std::optional<Overrun> overrunPastAskedBytes(Solver &solver, const LaunchView &view,
                                             const Access &access) {
  const Expr asked = access.buffer->askedBytes;
  if (asked.has(trait::Unreadable) || access.offset.has(trait::Unreadable) ||
      !access.offset.has(trait::Position))
    return std::nullopt;
  const ExprSet sizes = inputsIn(asked);
  const auto isSize = [&](Expr input) { return sizes.contains(input); };
  const auto isPlainlyInside = [&](const BoundTest *test) {
    return test->end * access.bytes == asked && test->position * access.bytes == access.offset;
  };
  if (sizes.size() != 1 || !view.passedInputs().contains(sizes.front()) ||
      !mentions(access.guard, sizes.front()) || !llvm::all_of(inputsIn(access.offset), isSize) ||
      llvm::any_of(view.sizeTests(), isPlainlyInside) || view.testsRoundness())
    return std::nullopt;
  Buffer sized = *access.buffer;
  sized.bytes = asked;
  Access inSized = access;
  inSized.buffer = &sized;
  std::optional<Overrun> overrun = AllocationCheck(solver, view, inSized).find();
  if (overrun) {
    overrun->access = &access;
    overrun->mayBreakContract = true;
  }
  return overrun;
}

/// The allocation is out of view, or its size cannot be read and is made of nothing that the launch
/// or the access has.
bool isSizeUntold(const Launch &launch, const Access &access) {
  const Buffer &buffer = *access.buffer;
  if (!buffer.bytes.exists())
    return buffer.kind == Buffer::Kind::Unseen;
  if (buffer.hasReadableSize() || buffer.isDeclaredArray() || buffer.bytes.has(trait::Input))
    return false;
  return llvm::none_of(symbolsIn(buffer.bytes, trait::Unreadable), [&](Expr size) {
    return size.has(trait::Lost) || mentions(access.guard, size) || mentions(access.offset, size) ||
           llvm::any_of(launch.grid,
                        [&](const Quantity &side) { return mentions(side.value, size); });
  });
}

/// Only a grid that is rounded up, or a guard, shows that a lost size need not be round.
bool holdsForGuessedSizes(Solver &solver, const LaunchView &view, const Overrun &overrun) {
  const Access &access = *overrun.access;
  if (overrun.bound || (!overrun.isGuarded && overrun.axis))
    return true;
  const auto isOfFoldedGrid = [](Expr test) {
    return test.op() != Op::Or && symbolsIn(test, trait::Block).size() > 1;
  };
  const bool isFolded = llvm::any_of(conjunctsOf(access.guard), isOfFoldedGrid);
  if (overrun.basis != Overrun::Basis::Allocation)
    return !isFolded;
  // Two sizes that were lost may be one, so an allocation by itself shows nothing.
  return !access.buffer->isDeclaredArray() &&
         ((!isFolded && overrunPastExtent(solver, view, access)) ||
          overrunPastTests(solver, view, access));
}

std::optional<Overrun> overrunOf(Solver &solver, const LaunchView &view, const Access &access) {
  const Buffer &buffer = *access.buffer;
  const bool isUntold = isSizeUntold(view.launch, access);
  std::optional<Overrun> overrun;
  if (isUntold || buffer.kind == Buffer::Kind::Surface)
    overrun = overrunPastExtent(solver, view, access);
  else if (buffer.bytes.exists())
    overrun = AllocationCheck(solver, view, access).find();
  if (!overrun && buffer.askedBytes.exists())
    overrun = overrunPastAskedBytes(solver, view, access);
  if (!overrun && (isUntold || (buffer.kind == Buffer::Kind::Unseen && !buffer.hasReadableSize())))
    overrun = overrunPastTests(solver, view, access);
  else if (!overrun && !buffer.hasReadableSize() && !buffer.isDeclaredArray())
    overrun = overrunAtCount(solver, view, access);
  if (!overrun || !view.launch.hasGuessedSizes)
    return overrun;
  overrun->mayBreakContract = true;
  return holdsForGuessedSizes(solver, view, *overrun) ? overrun : std::nullopt;
}

std::optional<Overrun> overrunInFirstRound(Solver &solver, const LaunchView &view,
                                           const Access &access) {
  const Access *first = inFirstRound(*view.launch.run, access);
  return first ? overrunOf(solver, view, *first) : std::nullopt;
}

/// A shared array is for a block that has all its work, whatever it is that cannot be read of the
/// data's length or of the block's own data.
std::optional<Overrun> overrunInFullBlock(Solver &solver, const LaunchView &view,
                                          const Access &access) {
  if (!access.buffer->isShared() || !access.buffer->hasReadableSize() || view.isStandIn() ||
      view.launch.hasGuessedSizes || access.offset.has(trait::Unreadable | trait::Block))
    return std::nullopt;
  const auto passesInFullBlock = [&](Expr test) {
    // Two usual sizes have a quotient of 1, which no count of rows is.
    const bool hasQuotient = anyIn(test, trait::Input, [](Expr part) {
      return part.op() == Op::Divide && part.operand(0).symbol() && part.operand(1).symbol();
    });
    if (!(test.has(trait::Unreadable) || (hasQuotient && test.has(trait::Block))) ||
        test.has(trait::DeviceCounter))
      return false;
    if (!test.has(trait::Thread))
      return !test.has(trait::Input) && isOfData(test);
    const BoundTest bound = test.op() == Op::IsNegative ? asBound(test) : BoundTest{};
    return bound.position.exists() && isPlainPosition(bound.position) &&
           !bound.position.has(trait::Unreadable) &&
           llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
             return isGlobalIndex(view.launch, bound.position, axis);
           });
  };
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(access.guard);
  llvm::erase_if(tests, passesInFullBlock);
  Access inFull = access;
  inFull.guard = allOf(tests);
  std::optional<Overrun> overrun =
      inFull.guard == access.guard ? std::nullopt : AllocationCheck(solver, view, inFull).find();
  if (overrun) {
    overrun->access = &access;
    overrun->mayBreakContract = true;
  }
  return overrun;
}

/// The kernel's own limit on its data is one too high. One that is further off is about something
/// else.
std::optional<Overrun> overrunAtLimitOfData(Solver &solver, const LaunchView &view,
                                            const Access &access) {
  const std::optional<WithFreeData> free =
      view.launch.hasGuessedSizes ? std::nullopt : withFreeData(access);
  if (!free)
    return std::nullopt;
  if (!access.buffer->hasReadableSize())
    return isSizeUntold(view.launch, access) ? overrunPastMatrixByData(solver, view, *free->access)
                                             : std::nullopt;
  std::optional<Overrun> overrun = AllocationCheck(solver, view, *free->access).find();
  if (!overrun || overrun->basis != Overrun::Basis::Allocation || overrun->isBeforeStart)
    return std::nullopt;
  const Expr step = valueAt(free->step, overrun->values).value_or(0);
  if (!solver.solve(overrun->threads && overrun->reach - step + access.bytes > overrun->limit)
           .isImpossible())
    return std::nullopt;
  overrun->isGuarded = overrun->mayBreakContract = true;
  return overrun;
}

} // namespace

std::optional<Overrun> findOverrun(Solver &solver, const LaunchView &view, const Access &access) {
  for (const auto &[find, shownFor] : {std::pair(&overrunOf, Overrun::Case::Whole),
                                       {&overrunInFullBlock, Overrun::Case::Whole},
                                       {&overrunOfFilledArray, Overrun::Case::Whole},
                                       {&overrunInFirstRound, Overrun::Case::FirstRound},
                                       {&overrunAtLimitOfData, Overrun::Case::FreeData}})
    if (std::optional<Overrun> overrun = find(solver, view, access)) {
      overrun->shownFor = shownFor;
      return overrun;
    }
  return std::nullopt;
}

} // namespace dcu
