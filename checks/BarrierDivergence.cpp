// `barrier-divergence`: one thread of a block reaches a barrier that another does not.

#include "checks/Checks.h"
#include "checks/support/DataTests.h"
#include "checks/support/Evidence.h"
#include "checks/support/LaneGroups.h"
#include "checks/support/MadeUpBlock.h"
#include "checks/support/Staging.h"
#include "checks/support/ThreadPair.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

constexpr int64_t UnevenSize = 1001;

/// Whether the guard compares with an input that the launch's shape knows nothing of. The caller
/// may well choose the two to fit.
bool dependsOnUnrelatedInput(const LaunchView &view, Expr guard) {
  const ExprSet shaping = view.shapingInputs();
  return llvm::any_of(conjunctsOf(guard), [&](Expr part) {
    // A loop that strides over the data ends unevenly for all but a few sizes.
    return part.has(trait::Thread) && !part.has(trait::DeviceCounter) &&
           llvm::any_of(inputsIn(part), [&](Expr input) {
             return !shaping.contains(input) && input.range().high > 1;
           });
  });
}

/// Whether `guard` depends on other inputs than the launch's shape.
bool testsArguments(const LaunchView &view, Expr guard) {
  return !llvm::set_is_subset(inputsIn(guard), view.shapingInputs());
}

/// The length of a shared array that all threads store their own element of; 0 if there is none.
int64_t threadsWithOwnElement(const KernelRun &run) {
  for (const Access &access : run.accesses)
    if (access.isWrite && access.buffer->kind == Buffer::Kind::Shared &&
        access.buffer->hasReadableSize() && !access.guard.has(trait::Thread) &&
        access.offset == run.threadIndex[0] * access.bytes)
      return access.buffer->bytes.constant().value_or(0) / access.bytes;
  return 0;
}

/// Whether threads that fail a test round `barrier` have work after it. Such a test is there to
/// part them, where one round all that is left may only be for a launch that never comes.
bool partsWorkers(const KernelRun &run, const Barrier &barrier) {
  const llvm::SmallVector<Expr, 8> tests = conjunctsOf(barrier.guard);
  const auto picksThreads = [](Expr test) {
    return test.has(trait::Thread) && !test.has(trait::Block);
  };
  const auto isForAllThreads = [&](const Operation &later) {
    return later.order > barrier.order && llvm::none_of(conjunctsOf(later.guard), picksThreads);
  };
  return llvm::count_if(tests, [](Expr test) { return test.has(trait::Thread); }) == 1 &&
         llvm::any_of(tests, picksThreads) &&
         (llvm::any_of(run.barriers, isForAllThreads) ||
          llvm::any_of(run.accesses, [&](const Access &access) {
            return access.offset.has(trait::Thread) && isForAllThreads(access);
          }));
}

/// The natural ones, and one in which the inputs that threads are held against are small.
std::vector<Scenario> scenariosToPart(const LaunchView &view, Expr guard) {
  constexpr int64_t FewThreads = 3;
  std::vector<Scenario> scenarios(view.scenarios().begin(), view.scenarios().end());
  ExprSet limits;
  for (const Expr test : conjunctsOf(guard))
    if (test.has(trait::Thread))
      limits.set_union(inputsIn(test));
  if (!scenarios.empty() && !limits.empty())
    scenarios.push_back(view.lowering(scenarios.front(), limits, FewThreads));
  return scenarios;
}

/// Whether each input that the block's size is computed from is one that `guard` tests.
bool isBlockMadeFor(const Launch &launch, Expr guard) {
  const Expr threads = launch.threadsPerBlock();
  return !threads.has(trait::DeviceProperty) && !launch.hasGuessedSizes &&
         llvm::all_of(inputsIn(threads), [&](Expr input) {
           return llvm::any_of(launch.run->boundTests, [&](const BoundTest &test) {
             return test.isOfArgument && test.end == input && mentions(guard, input);
           });
         });
}

/// The part of `guard` that keeps out a grid's spare threads, where nothing tells that grid. It
/// would not be there if every block, or every round of a loop, were full. Does not exist if there
/// is none.
Expr testOfSpareThreads(const LaunchView &view, Expr guard) {
  for (const BoundTest *test : view.sizeTests())
    for (unsigned axis = 0; axis < 3; ++axis)
      if (const Expr holds = test->position < test->end;
          test->isOfArgument && test->position.has(trait::thread(axis)) &&
          (test->position.has(trait::block(axis))
               ? view.isGridUntold(axis)
               : view.isStandIn() && test->position.has(trait::DeviceCounter)) &&
          llvm::is_contained(conjunctsOf(guard), holds))
        return holds;
  return {};
}

/// The offset of a load from global memory that each thread makes on its own, and whose value
/// `guard` tests. It does not exist if there is none.
Expr testOfOwnData(const KernelRun &run, Expr guard) {
  for (const Expr part : conjunctsOf(guard)) {
    if (!part.has(trait::Thread) || !(isOfData(part) || testsOnlyData(part)))
      continue;
    // A test of a real, as `isnan` is, keeps only the offset that it was loaded from.
    for (const Expr value : testsOnlyData(part) ? unknownsBehind(part) : loadsBehind(part))
      for (const Expr source : value.symbol()->sources)
        if (source.has(trait::Thread) && !source.has(trait::Unreadable) &&
            llvm::any_of(run.accesses, [&](const Access &access) {
              return access.offset == source && !access.isWrite &&
                     !access.buffer->isDeclaredArray();
            }))
          return source;
  }
  return {};
}

Traits unreadableTraits(Expr expr) {
  Traits traits = 0;
  for (const Expr value : symbolsIn(expr, trait::Unreadable))
    traits |= value.traits();
  return traits;
}

/// The guards of the rows of barriers before and after that of `barrier`, if they are as long as it
/// is. The barriers of a row follow one another under one guard.
llvm::SmallVector<Expr, 2> guardsOfEqualRows(const KernelRun &run, const Barrier &barrier) {
  std::vector<std::pair<Expr, size_t>> rows;
  size_t own = 0;
  for (const Barrier &one : run.barriers) {
    if (rows.empty() || rows.back().first != one.guard)
      rows.emplace_back(one.guard, 0);
    ++rows.back().second;
    own = &one == &barrier ? rows.size() - 1 : own;
  }
  llvm::SmallVector<Expr, 2> guards;
  for (const auto [position, row] : llvm::enumerate(rows))
    if ((position + 1 == own || position == own + 1) && row.second == rows[own].second)
      guards.push_back(row.first);
  return guards;
}

/// Whether whole warps go round `barrier` to as many others, which they alone reach. The hardware
/// counts arrivals, and does not look where they are.
bool hasTwin(Solver &solver, const LaunchView &view, const Barrier &barrier,
             const Scenario &scenario) {
  ThreadPair pair(view, scenario);
  const Expr guard = guardForSomeData(barrier.guard);
  const Expr parts = pair.exists() && scenario(guard) && !pair.second(guard);
  return llvm::any_of(
             guardsOfEqualRows(*view.launch.run, barrier),
             [&](Expr other) {
               return (other && barrier.guard).is(0) &&
                      solver.solve(parts && !pair.second(guardForSomeData(other))).isImpossible();
             }) &&
         solver.solve(parts && equal(pair.firstNumber() / Warp, pair.secondNumber() / Warp))
             .isImpossible();
}

Finding describe(const LaunchView &view, const Barrier &barrier, ThreadPair &pair,
                 const Assignment &values, Witness witness, bool isByData) {
  const Launch &launch = view.launch;
  Finding finding = findingAt(*barrier.site, launch);
  finding.confidence =
      view.isStandIn() || launch.hasGuessedSizes || barrier.guard.has(trait::Unreadable)
          ? Confidence::Likely
          : Confidence::Proven;
  finding.witness = std::move(witness);
  finding.message = "only some threads of a block reach this barrier";
  finding.explanation = llvm::formatv("{0}{1} of block {2} waits here and {3} does not{4}",
                                      withClause(finding.witness), pair.firstText(values),
                                      blockText(launch, values), pair.secondText(values),
                                      isByData ? ", if the values that they load differ" : "");
  finding.advice = "let every thread reach the barrier, and guard only the work around it";
  finding.witness.emplace_back("arriving_thread", valueAt(pair.firstNumber(), values).value_or(0));
  finding.witness.emplace_back("absent_thread", valueAt(pair.secondNumber(), values).value_or(0));
  finding.experiment = experimentOf(launch, values, barrier.site);
  return finding;
}

/// For a launch that is not in view, or cannot be read.
std::optional<Finding> checkSpareThreads(CheckContext &context, const LaunchView &given,
                                         size_t position) {
  /// Leaves one thread for the last block or round, whatever power of two its step is.
  constexpr int64_t UnevenLength = 1025;
  constexpr int64_t ThreadsOfElement = 4;
  constexpr int64_t EnoughBlocks = 1 << 24;
  if (!given.launch.run->barriers[position].guard.has(trait::Block | trait::DeviceCounter) ||
      given.launch.run->sharedArrays.empty())
    return std::nullopt;
  const LaunchView &any = context.forAnyUnknowns(given);
  const Barrier &barrier = any.launch.run->barriers[position];
  const LaunchView &view = any.reaching(barrier.guard);
  const Expr guard = guardForSomeData(barrier.guard);
  const Expr test = testOfSpareThreads(view, guard);
  if (!test.exists() || test.op() != Op::IsNegative || view.doubts(guard) ||
      view.scenarios().empty())
    return std::nullopt;
  const std::optional<Scenario> shaped = withMadeUpBlock(context, view);
  if (!shaped)
    return std::nullopt;
  Assignment inputs = shaped->inputs;
  const int64_t border = std::max<int64_t>(test.operand(0).constantPart(), 0);
  for (const Expr size : inputsIn(test))
    if (view.passedInputs().contains(size) && !mentions(view.happens(), size) &&
        !mentions(view.launch.threadsPerBlock(), size))
      inputs[size] = divisorsIn(test).contains(size) ? ThreadsOfElement : UnevenLength + border;
  for (const auto [axis, side] : llvm::enumerate(view.launch.grid))
    if (side.value.symbol() && test.has(trait::block(axis)) && !mentions(test, side.value))
      inputs[side.value] = EnoughBlocks;
  const Scenario scenario(inputs);
  ThreadPair pair(view, scenario);
  const Solution solution =
      context.solver.solve(pair.exists() && scenario(guard) && !pair.second(test));
  if (!solution)
    return std::nullopt;
  const Assignment values = scenario.with(solution.values);
  Witness witness;
  addInputs(witness, test, values);
  Finding finding = describe(view, barrier, pair, values, witness, /*isByData=*/false);
  finding.confidence = Confidence::Likely;
  if (hasTwin(context.solver, view, barrier, scenario))
    finding.severity = Severity::Note;
  deferToLaunch(finding, view.launch);
  return finding;
}

/// Whether `test` may be what a thread passes by not failing an assertion on the data. A loop has a
/// copy of that test for its last round, whose values are only loaded at the same place.
bool isLeftByAbort(const KernelRun &run, Expr test) {
  return llvm::any_of(run.aborts, [&](const Operation &abort) {
    return (test.op() == Op::Or || !llvm::is_contained(conjunctsOf(abort.guard), test)) &&
           llvm::any_of(unknownsBehind(test), [&](Expr value) {
             return value.has(trait::Thread | trait::Loaded) &&
                    isLoadedAtSamePlace(value, unknownsBehind(abort.guard));
           });
  });
}

/// The tests that a thread may fail and still run on, or return.
Expr withoutAssertions(const KernelRun &run, Expr guard) {
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(guard);
  llvm::erase_if(tests, [&](Expr test) { return isLeftByAbort(run, test); });
  return allOf(tests);
}

std::optional<Finding> checkBarrier(Solver &solver, const LaunchView &view,
                                    const Barrier &barrier) {
  const Launch &launch = view.launch;
  const Expr tests = withoutAssertions(*launch.run, barrier.guard);
  const Expr guard = guardForSomeData(withoutTestsOfData(tests));
  const Expr ownData = testOfOwnData(*launch.run, tests);
  if ((!guard.has(trait::Thread) && !ownData.exists()) || view.doubts(guard) ||
      launch.threadsPerBlock().has(trait::Unreadable))
    return std::nullopt;
  // What cannot be read may let the second thread in after all, unless the two are in one row.
  llvm::SmallVector<Expr, 8> sure = conjunctsOf(barrier.guard);
  llvm::erase_if(sure, [&](Expr part) {
    return !llvm::is_contained(conjunctsOf(guard), withoutWaysRound(part)) ||
           (unreadableTraits(part) & trait::thread(0)) != 0;
  });
  const bool needsOneRow = (unreadableTraits(allOf(sure)) & trait::Thread) != 0;
  const bool fitsAnyBlock =
      !llvm::all_of(choicesOf(launch.threadsPerBlock()), std::mem_fn(&Expr::isConstant)) &&
      (view.isStandIn() || (!guard.has(trait::Block) && !isBlockMadeFor(launch, guard)));
  const std::array<Expr, 3> &block = launch.run->blockIndex;
  const std::array<Expr, 3> &thread = launch.run->threadIndex;
  const Expr stepsFromFirst = thread[0] + thread[1] + thread[2];
  // A size in constant memory is no more likely than any other to be 1.
  Expr areUsual = 1;
  for (const Expr size : symbolsIn(guard, trait::Loaded))
    areUsual = areUsual && (isNamedConstant(size) ? equal(size, UnevenSize) : 1);
  const Expr isFirstBlock = equal(block[0] + block[1] + block[2], 0);
  const int64_t surelyThere =
      view.isStandIn() && !guard.has(trait::Block) ? threadsWithOwnElement(*launch.run) : 0;
  const bool isMeantToPart = partsWorkers(*launch.run, barrier);
  const std::vector<Scenario> toPart =
      isMeantToPart ? scenariosToPart(view, guard) : std::vector<Scenario>();
  for (const Scenario &scenario : isMeantToPart ? llvm::ArrayRef(toPart) : view.scenarios()) {
    ThreadPair pair(view, scenario);
    Expr parts = pair.exists() && scenario(guard) && !pair.second(allOf(sure));
    for (const Expr index : llvm::drop_begin(launch.run->threadIndex, needsOneRow ? 1 : 3))
      parts = parts && equal(index, pair.second(index));
    // Where the launch's fit is not known, only a split of threads that every block has is sure.
    if (!isMeantToPart && (fitsAnyBlock || dependsOnUnrelatedInput(view, guard)))
      parts = parts && isFirstBlock && (view.isStandIn() && testsArguments(view, guard) ? 0 : 1) &&
              (stepsFromFirst + pair.second(stepsFromFirst) <= 1 ||
               (pair.firstNumber() < surelyThere && pair.secondNumber() < surelyThere));
    Solution solution = solver.solve(parts && areUsual);
    if (!solution && !areUsual.is(1))
      solution = solver.solve(parts);
    const bool isByData = !solution && ownData.exists();
    if (isByData)
      solution = solver.solve(pair.exists() && scenario(guard) &&
                              !equal(scenario(ownData), pair.second(ownData)));
    if (!solution)
      continue;
    const Assignment values = scenario.with(solution.values);
    Finding finding =
        describe(view, barrier, pair, values, witnessOf(launch, guard, values), isByData);
    if (!isByData && hasTwin(solver, view, barrier, scenario))
      finding.severity = Severity::Note;
    if (finding.experiment)
      plantBothWays(solver, launch, barrier.guard, scenario, *finding.experiment);
    return finding;
  }
  return std::nullopt;
}

/// A loop over the grid ends unevenly whatever the grid, and a test of a position in the grid is
/// there for spare threads whatever the size or the block.
bool splitsWhateverIsUnread(const Launch &launch, const Barrier &barrier) {
  if (!barrier.guard.has(trait::Thread))
    return false;
  if (barrier.guard.has(trait::DeviceCounter) && launch.threadsPerBlock().isConstant())
    return launch.grid[0].value.has(trait::Unreadable);
  return launch.threadsPerBlock().has(trait::Unreadable) ||
         (barrier.guard.has(trait::Block) && llvm::any_of(launch.grid, [](const Quantity &side) {
            return side.value.has(trait::Unreadable);
          }));
}

} // namespace

void checkBarrierDivergence(CheckContext &context) {
  // One early return is behind all the barriers after it.
  std::set<Place> faultyKernels;
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    // One wavefront runs in lockstep, and with nothing shared its barriers order nothing.
    if (view->launch.threadsPerBlock().range().high <= context.program.target.wavefront &&
        run.sharedArrays.empty() && run.opaqueCallOrders.empty())
      continue;
    llvm::DenseSet<Expr> uniform;
    for (const auto [position, barrier] : llvm::enumerate(run.barriers)) {
      if (faultyKernels.contains(*run.place) || !uniform.insert(barrier.guard).second)
        continue;
      std::optional<Finding> finding =
          checkBarrier(context.solver, view->reaching(barrier.guard), barrier);
      if (!finding && splitsWhateverIsUnread(view->launch, barrier)) {
        const LaunchView &any = context.forAnyUnknowns(*view);
        finding = checkBarrier(context.solver, any, any.launch.run->barriers[position]);
      }
      if (!finding && barrier.guard.has(trait::Thread))
        finding = checkSpareThreads(context, *view, position);
      if (finding) {
        if (finding->severity != Severity::Note)
          faultyKernels.insert(*run.place);
        context.report("barrier-divergence", std::move(*finding));
      }
    }
  }
}

} // namespace dcu
