#include "checks/support/MadeUpBlock.h"

#include "analysis/solver/Polynomial.h"
#include "checks/support/ThreadPair.h"

#include "llvm/ADT/DenseSet.h"

namespace dcu {
namespace {

using Shape = std::array<int64_t, 3>;

/// The widest first, so that lanes which work together stay in one wavefront.
constexpr Shape ShapesWithRows[] = {{32, 8, 1}, {32, 4, 1}, {16, 16, 1}, {16, 8, 1},
                                    {8, 16, 1}, {8, 8, 8},  {8, 8, 4}};

/// How much further the same store goes in the next round of a loop that is unrolled; else 0.
int64_t stepToNextRound(const KernelRun &run, const Access &access) {
  const auto *next = std::find_if(
      &access + 1, run.accesses.data() + run.accesses.size(),
      [&](const Access &other) { return other.isWrite && other.buffer == access.buffer; });
  return next != run.accesses.data() + run.accesses.size() &&
                 next->site->place == access.site->place
             ? (next->offset - access.offset).constant().value_or(0)
             : 0;
}

/// Whether threads leave an array, or share the elements that they are meant to have one each of.
bool isForOtherBlocks(Solver &solver, const LaunchView &view, const Scenario &scenario,
                      bool hasRows) {
  const KernelRun &run = *view.launch.run;
  ThreadPair pair(view, scenario);
  llvm::DenseSet<Expr> asked;
  return llvm::any_of(run.accesses, [&](const Access &access) {
    if (!access.buffer->isShared() || access.offset.has(trait::Unreadable))
      return false;
    const auto isAddedArgument = [&](Expr input) {
      return !mentions(view.launch.threadsPerBlock(), input) &&
             !mentions(access.offset - withoutTermsOf(access.offset, trait::Varying), input);
    };
    const Expr guard = guardForSomeData(access.guard);
    Expr isWrong = 0;
    // An index that grows with an argument may be too far for that one's made-up value.
    if (access.buffer->kind == Buffer::Kind::Shared && access.buffer->bytes.exists() &&
        llvm::none_of(inputsIn(access.offset), isAddedArgument))
      isWrong = scenario(view.isThread() && guard && access.offset >= access.buffer->bytes);
    if (!isWrong.is(0) && asked.insert(isWrong).second && solver.solve(isWrong))
      return true;
    // A single row of threads that fills rows in a loop may be longer than they are.
    const bool fillsRows = access.offset.has(trait::DeviceCounter) &&
                           coefficientOf(access.offset, run.threadIndex[0]).is(access.bytes) &&
                           !access.offset.has(trait::Input) && !run.readsBlockSize;
    if (!(hasRows || fillsRows) || !access.isWrite || access.isAtomic ||
        !(access.offset + guard).has(trait::Thread))
      return false;
    Substitution otherRound;
    for (const Expr counter : symbolsIn(fillsRows ? access.offset : 0, trait::DeviceCounter))
      otherRound.bind(counter, makeSymbol(*counter.symbol()));
    const Expr own = scenario(access.offset);
    const Expr other = pair.second(otherRound(access.offset));
    isWrong = pair.exists() && scenario(guard) && pair.second(otherRound(guard)) &&
              (equal(own, other) || equal(own + stepToNextRound(run, access), other)) &&
              pair.firstNumber() < pair.secondNumber();
    return asked.insert(isWrong).second && !solver.solve(isWrong).isImpossible();
  });
}

/// Whether a test takes `threadIdx.x + c * threadIdx.y` for a rank, and the rows are wider than
/// `c`.
bool isRankedByNarrowerRows(const KernelRun &run, int64_t width) {
  return llvm::any_of(run.accesses, [&](const Access &access) {
    return llvm::any_of(conjunctsOf(access.guard), [&](Expr test) {
      if (test.op() != Op::IsNegative || !run.threadIndex[0].symbol() ||
          !run.threadIndex[1].symbol())
        return false;
      const int64_t perColumn =
          coefficientOf(test.operand(0), run.threadIndex[0]).constant().value_or(0);
      const int64_t perRow =
          coefficientOf(test.operand(0), run.threadIndex[1]).constant().value_or(0);
      return perColumn != 0 && perRow / perColumn > 1 && perRow / perColumn < width;
    });
  });
}

/// Whether the kernel uses `threadIdx.y` other than in a thread's rank, as libraries do.
bool tellsRowsApart(const Launch &launch) {
  const KernelRun &run = *launch.run;
  const Expr column = run.threadIndex[0];
  if ((axesUsedBy(run) & trait::thread(1)) == 0)
    return false;
  if (!column.symbol())
    return true;
  Substitution byRank(column, column * 2 - launch.rankOf(run.threadIndex));
  const auto hasRow = [&](Expr expr) {
    return mentions(expr, run.threadIndex[1]) && mentions(byRank(expr), run.threadIndex[1]);
  };
  return llvm::any_of(run.boundTests,
                      [&](const BoundTest &test) { return hasRow(test.position); }) ||
         llvm::any_of(run.accesses, [&](const Access &access) {
           return hasRow(access.offset) || llvm::any_of(conjunctsOf(access.guard), hasRow);
         });
}

std::optional<Scenario> findBlock(CheckContext &context, const LaunchView &view) {
  const KernelRun &run = *view.launch.run;
  const bool hasRows = tellsRowsApart(view.launch);
  const int64_t wave = context.program.target.wavefront;
  const Shape rows[] = {{run.launchBound.value_or(4 * wave), 1, 1}, {2 * wave, 1, 1}};
  for (const Shape &shape : hasRows ? llvm::ArrayRef(ShapesWithRows)
                                    : llvm::ArrayRef(rows).take_front(run.launchBound ? 1 : 2)) {
    if (shape[2] > 1 && (axesUsedBy(run) & trait::thread(2)) == 0)
      break;
    Assignment inputs = view.scenarios().front().inputs;
    for (const auto [side, length] : llvm::zip(view.launch.block, shape))
      if (side.value.symbol())
        inputs[side.value] = length;
    Scenario scenario(inputs);
    if (scenario.valueOf(view.launch.threadsPerBlock()) <=
            run.launchBound.value_or(context.program.target.maxThreadsPerBlock) &&
        context.solver.solve(scenario(view.happens())) && !isRankedByNarrowerRows(run, shape[0]) &&
        !isForOtherBlocks(context.solver, view, scenario, hasRows))
      return scenario;
  }
  return std::nullopt;
}

} // namespace

std::optional<Scenario> withMadeUpBlock(CheckContext &context, const LaunchView &view) {
  const auto known = context.madeUpBlocks.find(&view);
  return known != context.madeUpBlocks.end()
             ? known->second
             : context.madeUpBlocks.emplace(&view, findBlock(context, view)).first->second;
}

std::optional<Scenario> withWiderBlock(CheckContext &context, const LaunchView &view,
                                       const Scenario &scenario) {
  const Launch &launch = view.launch;
  const Target &target = context.program.target;
  const int64_t wanted = int64_t{4} * target.wavefront;
  if (scenario.valueOf(launch.threadsPerBlock()).value_or(wanted) >= wanted)
    return std::nullopt;
  for (const Expr input : inputsIn(launch.threadsPerBlock())) {
    Assignment inputs = scenario.inputs;
    inputs[input] += wanted - inputs.lookup(input) % wanted;
    // The block may be a quotient of the input.
    while (input.usualRange().contains(2 * inputs[input]) &&
           valueAt(launch.threadsPerBlock(), inputs) < wanted / 2)
      inputs[input] *= 2;
    Scenario wider(inputs);
    const int64_t threads = wider.valueOf(launch.threadsPerBlock()).value_or(0);
    if (threads >= wanted / 2 && threads > scenario.valueOf(launch.threadsPerBlock()) &&
        threads <= launch.run->launchBound.value_or(target.maxThreadsPerBlock) &&
        context.solver.solve(wider(view.happens())) &&
        !isForOtherBlocks(context.solver, view, wider, tellsRowsApart(launch)))
      return wider;
  }
  return std::nullopt;
}

} // namespace dcu
