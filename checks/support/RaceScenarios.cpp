#include "checks/support/RaceScenarios.h"

#include "analysis/obligations/witness/Coordinate.h"
#include "checks/support/DataTests.h"
#include "checks/support/LaneGroups.h"
#include "checks/support/Lanes.h"
#include "checks/support/MadeUpBlock.h"

namespace dcu {
namespace {

/// Whether `test` compares one input with one value.
bool testsOption(Expr test) {
  return (test.op() == Op::IsZero || test.op() == Op::IsNonZero) && test.traits() == trait::Input &&
         (test.operand(0) - test.operand(0).constantPart()).symbol();
}

/// The launch for the other inputs that the kernel asks for before it uses shared memory.
llvm::SmallVector<const LaunchView *, 2> viewsOfOtherPaths(const LaunchView &view) {
  llvm::SmallSetVector<const LaunchView *, 2> views;
  ExprSet guards;
  for (const Access &access : view.launch.run->accesses)
    if (access.buffer->isShared() && guards.insert(access.guard))
      views.insert(&view.reaching(access.guard));
  views.remove(&view);
  return views.takeVector();
}

/// The tests of inputs alone by which `scenario` keeps all threads from some access.
ExprSet testsFailedIn(const KernelRun &run, const Scenario &scenario) {
  ExprSet guards;
  for (const Access &access : run.accesses)
    if (access.buffer->isShared() && access.guard.has(trait::Input))
      guards.insert(access.guard);
  ExprSet failed;
  for (const Expr guard : guards)
    for (const Expr test : conjunctsOf(guard))
      if (test.traits() == trait::Input && !failed.contains(test) && scenario(test).is(0))
        failed.insert(test);
  return failed;
}

/// `first` with the options and the multiples that the kernel asks for before it uses shared
/// memory.
std::optional<Scenario> withKernelsWishes(const LaunchView &view, const Scenario &first) {
  Assignment inputs = first.inputs;
  for (const Expr test : testsFailedIn(*view.launch.run, first)) {
    const Expr tested =
        test.op() == Op::IsZero || test.op() == Op::IsNonZero ? test.operand(0) : Expr(0);
    const bool isMultiple =
        tested.op() == Op::Remainder && tested.operand(1).isConstant() && test.op() == Op::IsZero;
    const Expr input = isMultiple ? tested.operand(0) : tested - tested.constantPart();
    if (!input.symbol() || view.doubts(test) || mentions(view.launch.threadsPerBlock(), input))
      continue;
    const int64_t before = inputs.lookup(input);
    inputs[input] = isMultiple ? llvm::alignTo(before, tested.operand(1).constantPart())
                               : -tested.constantPart() + (test.op() == Op::IsNonZero);
    if (Scenario(inputs)(view.happens()).is(0))
      inputs[input] = before;
  }
  return llvm::equal(inputs, first.inputs) ? std::nullopt : std::optional(Scenario(inputs));
}

/// `first` with a small value for each input that only moves a read along an array, as a radius
/// does.
std::optional<Scenario> withShortShifts(const LaunchView &view, const Scenario &first) {
  constexpr int64_t Short = 8;
  ExprSet shifts;
  ExprSet others = inputsIn(view.launch.threadsPerBlock());
  for (const Access &access : view.launch.run->accesses) {
    if (!access.buffer->isShared() || !access.offset.has(trait::Input))
      continue;
    for (const Term term : termsOf(access.offset))
      (access.isWrite || term.atom.has(trait::Varying) ? others : shifts)
          .set_union(inputsIn(term.atom));
  }
  shifts.set_subtract(others);
  Assignment inputs = first.inputs;
  for (const Expr shift : shifts)
    if (shift.traits() == trait::Input && shift.usualRange().contains(Short))
      inputs[shift] = Short;
  const Scenario shifted(inputs);
  return llvm::equal(inputs, first.inputs) || shifted(view.happens()).is(0)
             ? std::nullopt
             : std::optional(shifted);
}

/// `first` with longer `lengths`: if it can be, so long that a barrier's loop has a second round,
/// as one over the grid has only past the grid's cap.
std::optional<Scenario> withSecondRound(CheckContext &context, const LaunchView &view,
                                        const Scenario &first, const ExprSet &lengths) {
  const KernelRun &run = *view.launch.run;
  const auto repeatsIn = [&](const Scenario &scenario, const Loop &loop) {
    const auto barrier =
        llvm::find_if(run.barriers, [&](const Barrier &one) { return isInLoop(one, loop); });
    return barrier == run.barriers.end() || !barrier->guard.has(trait::Input) ||
           context.solver.solve(
               scenario(view.isThread() && withoutUnreadable(barrier->guard) && loop.counter > 0));
  };
  std::optional<Scenario> longest;
  for (const int64_t growth : {1 << 5, 1 << 11, 1 << 17}) {
    const std::optional<Scenario> longer = view.raising(first, lengths, growth);
    if (!longer)
      break;
    longest.emplace(*longer);
    if (llvm::all_of(run.loops, [&](const Loop &loop) { return repeatsIn(*longer, loop); }))
      break;
  }
  return longest;
}

/// The shortest constant step, in elements, by which a block or a loop moves on from where its
/// threads take one element each. The kernel is written for blocks of that length. 0 if it has
/// none.
int64_t statedBlockLength(const KernelRun &run) {
  std::optional<int64_t> shortest;
  const auto add = [&](Expr distance, int64_t bytes) {
    if (const int64_t step = distance.constant().value_or(0) / bytes; step > 0)
      shortest = std::min(shortest.value_or(step), step);
  };
  llvm::DenseMap<const Buffer *, Expr> earlier;
  for (const Access &access : run.accesses) {
    if (!run.threadIndex[0].symbol() ||
        !coefficientOf(access.offset, run.threadIndex[0]).is(access.bytes))
      continue;
    for (const Expr position : symbolsIn(access.offset, trait::block(0) | trait::DeviceCounter))
      add(coefficientOf(access.offset, position), access.bytes);
    if (const Expr before = std::exchange(earlier[access.buffer], access.offset); before.exists())
      add(access.offset - before, access.bytes);
  }
  return shortest.value_or(0);
}

/// Whether `access` is to the element of its thread's warp, in an array that has room for more than
/// one wavefront's.
bool hasElementForEachWarp(const Access &access, const KernelRun &run, const Target &target) {
  const Expr warp = exactQuotient(access.offset, access.bytes).value_or(0);
  if (!access.buffer->isShared() || warp.op() != Op::Divide || !warp.has(trait::thread(0)) ||
      coefficientOf(warp.operand(0), run.threadIndex[0]) != Expr(1))
    return false;
  const int64_t lanes = warp.operand(1).constant().value_or(0);
  return lanes >= Warp && (!access.buffer->hasReadableSize() ||
                           access.buffer->bytes.range().high / access.bytes * lanes >=
                               int64_t{2} * target.wavefront);
}

bool isOfBlocksData(Expr test) { return test.has(trait::Unreadable) && !test.has(trait::Thread); }

/// Whether the block that fails `test` leaves a loop: the next round asks for the same data.
bool endsLoop(const Barrier &barrier, Expr test) {
  return llvm::any_of(conjunctsOf(barrier.guard), [&](Expr part) {
    return isOfEarlierRound(part) && llvm::any_of(loadsBehind(part), [&](Expr earlier) {
             return isLoadedAtSamePlace(earlier, loadsBehind(test));
           });
  });
}

} // namespace

bool isForSeveralWaves(const KernelRun &run, const Target &target) {
  const auto hasElementForMany = [&](const Access &access) {
    const Expr row = coefficientOf(access.offset, run.threadIndex[1]);
    return access.buffer->kind == Buffer::Kind::Shared && access.buffer->hasReadableSize() &&
           access.offset == run.threadIndex[0] * access.bytes + run.threadIndex[1] * row &&
           access.buffer->bytes.range().high >= 2 * access.bytes * target.wavefront;
  };
  return !run.barriers.empty() || run.launchBound > target.wavefront ||
         llvm::any_of(
             run.accesses,
             [&](const Access &access) { return hasElementForEachWarp(access, run, target); }) ||
         ((run.readsBlockSize || llvm::any_of(run.accesses, hasElementForMany) ||
           statedBlockLength(run) >= int64_t{2} * target.wavefront) &&
          run.waveOperations.empty() &&
          llvm::none_of(run.accesses, std::mem_fn(&Access::isVolatile)));
}

std::vector<Scenario> raceScenariosFor(CheckContext &context, const LaunchView &view,
                                       bool isBlockMadeUp) {
  const std::optional<Scenario> first =
      isBlockMadeUp ? withMadeUpBlock(context, view) : view.scenarios().front();
  if (!first)
    return {};
  std::vector<Scenario> scenarios{*first};
  if (const std::optional<Scenario> wished = withKernelsWishes(view, *first))
    scenarios.push_back(*wished);
  for (const LaunchView *other : viewsOfOtherPaths(view))
    if (const std::optional<Scenario> wished =
            isBlockMadeUp ? withMadeUpBlock(context, *other) : other->scenarios().front())
      scenarios.push_back(*wished);
  if (const std::optional<Scenario> shifted = withShortShifts(view, *first))
    scenarios.push_back(*shifted);
  ExprSet lengths;
  for (const Barrier &barrier : view.launch.run->barriers)
    for (const Expr test : conjunctsOf(barrier.guard))
      if (test.has(trait::DeviceCounter) || test.traits() == trait::Input)
        lengths.set_union(inputsIn(test));
  lengths.set_subtract(inputsIn(view.launch.threadsPerBlock()));
  for (const Barrier &barrier : view.launch.run->barriers)
    lengths.set_subtract(divisorsIn(barrier.guard));
  if (const std::optional<Scenario> longer = withSecondRound(context, view, *first, lengths))
    scenarios.push_back(*longer);
  Assignment wider = first->inputs;
  if (const Expr side = view.launch.block[0].value;
      side.symbol() && wider.contains(side) &&
      first->valueOf(view.launch.threadsPerBlock()) <= context.program.target.wavefront) {
    wider[side] = int64_t{2} * context.program.target.wavefront;
    if (const Scenario twoWaves(wider); context.solver.solve(twoWaves(view.happens())))
      scenarios.push_back(twoWaves);
  } else if (first->valueOf(view.launch.threadsPerBlock()) <= context.program.target.wavefront) {
    if (const std::optional<Scenario> grown = withWiderBlock(context, view, *first))
      scenarios.push_back(*grown);
  }
  ExprSet tests;
  for (const Barrier &barrier : view.launch.run->barriers)
    for (const Expr test : conjunctsOf(barrier.guard))
      if (testsOption(test))
        tests.insert(test);
  for (const Expr test : tests) {
    const int64_t tested = -test.operand(0).constantPart();
    Assignment inputs = scenarios.front().inputs;
    inputs[test.operand(0) + tested] =
        test.op() == Op::IsZero && tested == 0 ? 1 : (test.op() == Op::IsZero ? 0 : tested);
    if (const Scenario other(inputs);
        !view.doubts(test) && !scenarios.front()(test).is(0) && other(view.happens()).is(1))
      scenarios.push_back(other);
  }
  return scenarios;
}

ExprSet testsThatSkipBarriers(const KernelRun &run) {
  constexpr size_t MaxTests = 3;
  ExprSet tests;
  for (const Barrier &barrier : run.barriers)
    for (const Expr test : conjunctsOf(barrier.guard))
      if (tests.size() < MaxTests && isOfBlocksData(test) && !isOfEarlierRound(test) &&
          isOfData(test) && !loadsBehind(test).empty() &&
          llvm::none_of(loadsBehind(test), isNamedConstant) && !endsLoop(barrier, test))
        tests.insert(test);
  return tests;
}

const Barrier &barrierUnder(const KernelRun &run, Expr test) {
  return *llvm::find_if(run.barriers, [&](const Barrier &barrier) {
    return llvm::is_contained(conjunctsOf(barrier.guard), test);
  });
}

bool happensWithout(const KernelRun &run, const Access &access, Expr test) {
  const llvm::SmallVector<Expr, 8> shared = conjunctsOf(barrierUnder(run, test).guard);
  return llvm::none_of(conjunctsOf(access.guard), [&](Expr part) {
    return part == test || (part.has(trait::Unreadable) && !llvm::is_contained(shared, part));
  });
}

} // namespace dcu
