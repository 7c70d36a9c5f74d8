#include "checks/support/Overrun.h"

#include "checks/support/Coordinate.h"

namespace dcu {
namespace {

/// The extent that a stand-in launch of 4 blocks of 256 is taken to be made for.
constexpr int64_t StandInExtent = 1000;

struct Extent {
  Expr symbolic;
  int64_t length;
  int64_t piece;
};

/// What the grid covers on `axis`, if its last block is the one in which that ends.
std::optional<Extent> extentOf(const LaunchView &view, const Scenario &scenario, unsigned axis) {
  const Launch &launch = view.launch;
  if (view.isStandIn())
    return axis == 0 ? std::optional(Extent{StandInExtent, StandInExtent,
                                            scenario.valueOf(launch.block[0].value).value_or(1)})
                     : std::nullopt;
  const std::optional<int64_t> blocks = scenario.valueOf(launch.grid[axis].value);
  for (const Rounding &rounding : roundingsIn(launch.grid[axis].derivation)) {
    const std::optional<int64_t> length = scenario.valueOf(rounding.extent);
    const std::optional<int64_t> piece = scenario.valueOf(rounding.piece);
    if (blocks && length && piece && !rounding.extent.has(trait::DeviceProperty) &&
        *length >= (*blocks - 1) * *piece && *length < (*blocks + 1) * *piece)
      return Extent{rounding.extent, *length, *piece};
  }
  return std::nullopt;
}

bool anyLimits(Expr guard, Traits axes) {
  return llvm::any_of(conjunctsOf(guard), [&](Expr part) { return limitsFromAbove(part, axes); });
}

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

class Finder {
public:
  Finder(CheckContext &context, const LaunchView &view, const Access &access)
      : solver(context.solver), view(view), launch(view.launch), run(*view.launch.run),
        access(access) {}

  std::optional<Overrun> againstAllocation() {
    const Expr bytes = access.buffer->bytes;
    const std::optional<ExprSet> loads = boundedLoads(access.offset, access.guard);
    if (!loads)
      return access.buffer->isDeclaredArray() ? std::nullopt : againstGrid();
    if (bytes.has(trait::Unreadable))
      return std::nullopt;
    const Expr pastEnd = access.offset + access.bytes > bytes;
    const Expr beforeStart = loads->empty() ? access.offset < 0 : Expr(0);
    if (pastEnd.is(0) && beforeStart.is(0))
      return std::nullopt;
    const Expr guard = readableGuard(access.guard, *loads);
    bool mayBeTooSmall = false;
    for (const bool isBefore : {true, false}) {
      const Expr question = view.isThread() && guard && (isBefore ? beforeStart : pastEnd);
      if (question.is(0) || view.doubts(guard && pastEnd) || doubtsShape())
        continue;
      for (const Scenario &scenario : view.scenarios()) {
        const Expr threads = scenario(question && bytes > 0);
        const Solution solution = solver.solve(threads);
        if (!solution || isLooseDataGuard(scenario, question, *loads))
          continue;
        const bool isRobust =
            !isSizedApart() && holdsForAnyUnrelatedInputs(scenario, question, guard, isBefore);
        if (!isRobust && (isBefore || !mistakesOneSizeForAnother())) {
          mayBeTooSmall |= !isBefore;
          continue;
        }
        Overrun overrun{&access, Overrun::Basis::Allocation, threads,
                        scenario.with(solution.values), scenario(access.offset)};
        overrun.limit = valueAt(bytes, overrun.values).value_or(0);
        overrun.isBeforeStart = isBefore;
        overrun.mayBreakContract = !isRobust;
        classify(overrun, scenario);
        return overrun;
      }
    }
    // A size that has nothing to do with the grid tells no more than none does.
    if (mayBeTooSmall && !access.buffer->isDeclaredArray())
      return againstGrid();
    return loads->empty() ? inFixedGrid(guard) : std::nullopt;
  }

  std::optional<Overrun> againstGrid() {
    if (!access.offset.has(trait::Block) || withAnyStrides(access.offset).has(trait::Unknown) ||
        doubtsShape())
      return std::nullopt;
    if (view.isStandIn() && (access.guard.has(trait::Varying) || !isGlobalIndex()))
      return std::nullopt;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const Expr guard =
          access.offset.has(trait::block(axis)) ? readableGuardOn(access.guard, axis) : 0;
      if (guard.is(0) || view.doubts(guard))
        continue;
      for (const Scenario &scenario : view.scenarios())
        if (std::optional<Overrun> overrun = pastExtent(scenario, axis, guard))
          return overrun;
    }
    return std::nullopt;
  }

private:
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

  bool doubtsShape() const {
    return llvm::any_of(launch.grid, [&](const Quantity &side) { return view.doubts(side.value); });
  }

  bool isGlobalIndex() const {
    const Expr perThread = coefficientOf(access.offset, run.threadIndex[0]);
    return !perThread.is(0) &&
           coefficientOf(access.offset, run.blockIndex[0]) == perThread * launch.block[0].value;
  }

  /// An input that sizes the buffer and nothing of the launch has to be given its one right value.
  bool isSizedApart() const {
    ExprSet used = view.passedInputs();
    used.set_union(inputsIn(access.offset));
    for (unsigned axis = 0; axis < 3; ++axis)
      used.set_union(inputsIn(launch.grid[axis].value + launch.block[axis].value));
    return llvm::any_of(symbolsIn(access.buffer->bytes, trait::Input), [&](Expr input) {
      return input.range().high > 1 && !used.contains(input) &&
             !coefficientOf(access.buffer->bytes, input).is(0) && !access.buffer->isShared();
    });
  }

  /// A test of a loaded index that is far from the buffer's length is about something else.
  bool isLooseDataGuard(const Scenario &scenario, Expr question, const ExprSet &loads) {
    return !loads.empty() && !coefficientOf(access.offset, loads.front()).is(0) &&
           solver.solve(scenario(question && access.offset > access.buffer->bytes + access.bytes));
  }

  /// Whether the host ties one of `inputs` to another that does not size the buffer either.
  bool areHeldUpByOthers(const ExprSet &inputs) const {
    return llvm::any_of(conjunctsOf(view.happens()), [&](Expr part) {
      const ExprSet tied = inputsIn(part);
      return tied.size() > 1 && part.op() < Op::And && !part.has(trait::HostCounter) &&
             llvm::any_of(
                 tied, [&](Expr input) { return inputs.contains(input); }) &&
             llvm::none_of(tied, [&](Expr input) { return mentions(access.buffer->bytes, input); });
    });
  }

  /// Inputs that do not size the buffer may be tied to those that do by a rule that only the
  /// caller knows. The overrun counts if it stays when they are as small as can be.
  bool holdsForAnyUnrelatedInputs(const Scenario &scenario, Expr question, Expr guard,
                                  bool isBefore) {
    ExprSet unrelated = inputsIn(guard && access.offset < 0);
    unrelated.set_union(inputsIn(access.offset));
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (access.offset.has(trait::block(axis)))
        unrelated.set_union(inputsIn(launch.grid[axis].value));
      if (access.offset.has(trait::thread(axis)))
        unrelated.set_union(inputsIn(launch.block[axis].value));
    }
    for (const Expr part : conjunctsOf(view.happens() && guard))
      if (part.has(trait::HostCounter) ? access.offset.has(trait::HostCounter)
                                       : part.has(trait::Varying))
        unrelated.set_union(inputsIn(part));
    unrelated.set_subtract(inputsIn(access.buffer->bytes));
    const bool isFixedArray = access.buffer->isDeclaredArray();
    unrelated.remove_if([&](Expr input) {
      const bool isBlockSide =
          llvm::any_of(launch.block, [&](const Quantity &side) { return side.value == input; });
      return input.range().high == 1 || input.has(trait::HostCounter) ||
             (!isFixedArray && (isBlockSide || input.has(trait::DeviceProperty)));
    });
    if (unrelated.empty())
      return true;
    if (areHeldUpByOthers(unrelated))
      return false;
    // An offset that an input adds or takes away is in range when it is zero.
    const Scenario lowered = view.lowering(scenario, unrelated);
    Substitution withoutShift;
    for (const Expr input : unrelated)
      if (coefficientOf(access.offset, input).isConstant() &&
          !coefficientOf(access.offset, input).is(0) && (isBefore || !mentions(guard, input)))
        withoutShift.bind(input, 0);
    const Expr extreme = lowered(withoutShift(question));
    return !extreme.has(trait::Unknown) && solver.solve(extreme);
  }

  /// `x[i]` under `i < n`, although the kernel is also given the `m` that `x` is sized by.
  bool mistakesOneSizeForAnother() const {
    const ExprSet sizes = inputsIn(access.buffer->bytes);
    const bool isLimitedByCount =
        llvm::any_of(inputsIn(access.guard), [](Expr input) { return input.symbol()->isCounted; });
    return !access.buffer->isDeclaredArray() && !isLimitedByCount && sizes.size() == 1 &&
           view.passedInputs().contains(sizes.front()) && access.offset.has(trait::Block) &&
           access.offset.has(trait::Thread) && access.offset.constantPart() == 0 &&
           !access.offset.has(trait::Input | trait::DeviceCounter | trait::HostCounter);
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

  /// Whether the guard on `axis` compares with the extent of another axis instead.
  bool guardsWithOtherExtent(const Scenario &scenario, unsigned axis, const Extent &extent) const {
    ExprSet limits;
    for (const Expr part : conjunctsOf(access.guard))
      if (limitsFromAbove(part, trait::block(axis)))
        limits.set_union(inputsIn(part));
    for (unsigned other = 0; other < 3; ++other)
      if (const std::optional<Extent> theirs = extentOf(view, scenario, other);
          theirs && limits.size() == 1 && theirs->symbolic == limits.front() &&
          !mentions(extent.symbolic, limits.front()))
        return true;
    return false;
  }

  /// Rows whose length cannot be read may be padded to whole blocks.
  bool mayEndInPitch(unsigned axis) const {
    return access.buffer->bytes.exists() && access.offset.has(trait::Unreadable) &&
           !coefficientOf(access.offset, run.blockIndex[axis]).has(trait::Unreadable);
  }

  std::optional<Overrun> pastExtent(const Scenario &scenario, unsigned axis, Expr guard) {
    if (mayEndInPitch(axis))
      return std::nullopt;
    const std::optional<Extent> extent = extentOf(view, scenario, axis);
    if (!extent)
      return std::nullopt;
    const Expr offset = scenario(withAnyStrides(offsetFromArgument(launch, access)));
    std::optional<Coordinate> coordinate = coordinateIn(offset, run, axis, extent->piece);
    if ((!coordinate || coordinate->sharing > 1) &&
        scenario.valueOf(launch.block[axis].value) == extent->piece)
      if (const std::optional<Coordinate> global =
              globalIndexIn(offset, run, axis, extent->piece, extent->length))
        coordinate = global;
    // An index by the block alone counts blocks, whatever the grid was divided by.
    if (!coordinate || !coordinate->position.has(trait::Thread))
      return std::nullopt;
    const Expr position = coordinate->position;
    const Expr limit = scenario(extent->symbolic);
    const Expr runs = scenario(view.isThread() && guard);
    const Solution solution =
        solver.solve(runs && position >= (limit + coordinate->sharing - 1) / coordinate->sharing *
                                             coordinate->sharing);
    // Blocks that overlap, as tiles with a halo do, have more threads than their piece.
    if (!solution || solver.solve(scenario(view.isThread()) &&
                                  position - run.blockIndex[axis] * extent->piece >= extent->piece))
      return std::nullopt;
    if (anyLimits(guard, trait::block(axis))) {
      // A guard that lets many through knows something about the buffer that the grid does not.
      // An extent that is itself rounded down may have a partial element after it.
      const bool isWhole = findIn(extent->symbolic, trait::Input, [](Expr part) {
                             return part.op() == Op::Divide;
                           }).empty();
      const bool isOffByOne = isWhole && solver.solve(runs && position > limit).isImpossible() &&
                              solver.solve(scenario(view.isThread()) && position > limit);
      if (!coordinate->isUnshifted ||
          !(isOffByOne || guardsWithOtherExtent(scenario, axis, *extent)))
        return std::nullopt;
    }
    const bool isGuarded = llvm::any_of(conjunctsOf(guard), [&](Expr part) {
      return limitsFromAbove(part, trait::block(axis)) ||
             (limitsFromAbove(part, trait::thread(axis)) && part.has(trait::Input));
    });
    return Overrun{.access = &access,
                   .basis =
                       view.isStandIn() ? Overrun::Basis::NoLaunch : Overrun::Basis::GridExtent,
                   .threads = runs && position >= limit,
                   .values = scenario.with(solution.values),
                   .reach = position,
                   .limit = valueAt(limit, solution.values).value_or(0),
                   .isGuarded = isGuarded,
                   .axis = axis};
  }

  Solver &solver;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
  const Access &access;
};

int64_t inferredBytes(Solver &solver, const LaunchView &view, const Scenario &scenario,
                      const Buffer &buffer) {
  const KernelRun &run = *view.launch.run;
  int64_t bytes = 0;
  for (const Access &access : run.accesses) {
    if (access.buffer != &buffer || access.offset.has(trait::Unreadable))
      continue;
    Expr inside = scenario(view.isThread() && readableGuard(access.guard));
    const Expr relative = scenario(offsetFromArgument(view.launch, access));
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::optional<Extent> extent = extentOf(view, scenario, axis);
      const std::optional<Coordinate> coordinate =
          extent ? coordinateIn(relative, run, axis, extent->piece) : std::nullopt;
      if (!coordinate)
        continue;
      // A grid that was rounded down has no block for the end of the extent.
      inside =
          Substitution(scenario(run.blockIndex[axis] < view.launch.grid[axis].value), 1)(inside);
      inside = inside && coordinate->position < extent->length;
    }
    const Expr offset = scenario(access.offset);
    if (const Solution some = solver.solve(inside))
      bytes = std::max(bytes,
                       valueAt(offset, solver.minimize(inside, -offset, some).values).value_or(0) +
                           access.bytes);
  }
  return bytes;
}

} // namespace

std::optional<Overrun> findOverrun(CheckContext &context, const LaunchView &view,
                                   const Access &access) {
  Finder finder(context, view, access);
  std::optional<Overrun> overrun;
  if (access.buffer->bytes.exists())
    overrun = finder.againstAllocation();
  else if (access.buffer->kind == Buffer::Kind::Unseen ||
           access.buffer->kind == Buffer::Kind::Surface)
    overrun = finder.againstGrid();
  if (!overrun || !view.launch.hasGuessedSizes)
    return overrun;
  // Only a grid that is rounded up shows that a lost size need not be round.
  overrun->mayBreakContract = true;
  return !overrun->isGuarded && overrun->axis ? overrun : std::nullopt;
}

void inferSubjectSize(CheckContext &context, const LaunchView &view, const Assignment &values,
                      const Buffer &subject, Experiment &experiment) {
  if (experiment.subjectBuffer < 0 || !experiment.buffers[experiment.subjectBuffer].inferred)
    return;
  Assignment inputs = values;
  inputs.remove_if(
      [](const auto &value) { return value.first.has(trait::Varying | trait::Loaded); });
  Experiment::Buffer &buffer = experiment.buffers[experiment.subjectBuffer];
  buffer.bytes = inferredBytes(context.solver, view, Scenario(inputs), subject);
}

} // namespace dcu
