#include "checks/support/RaceScenarios.h"

#include "checks/support/MadeUpBlock.h"

namespace dcu {
namespace {

/// Whether `test` compares one input with one value.
bool testsOption(Expr test) {
  return (test.op() == Op::IsZero || test.op() == Op::IsNonZero) && test.traits() == trait::Input &&
         (test.operand(0) - test.operand(0).constantPart()).symbol();
}

} // namespace

bool isForSeveralWaves(const KernelRun &run, const Target &target) {
  return !run.barriers.empty() || run.launchBound > target.wavefront ||
         (run.readsBlockSize && run.waveOperations.empty() &&
          llvm::none_of(run.accesses, std::mem_fn(&Access::isVolatile)));
}

std::vector<Scenario> raceScenariosFor(CheckContext &context, const LaunchView &view,
                                       bool isBlockMadeUp) {
  // A loop over the grid has a second round only past the grid's cap.
  const int64_t moreData = view.launch.grid[0].value.op() == Op::Min ? 1 << 17 : 32;
  const std::optional<Scenario> first =
      isBlockMadeUp ? withMadeUpBlock(context, view) : view.scenarios().front();
  if (!first)
    return {};
  std::vector<Scenario> scenarios{*first};
  ExprSet lengths;
  for (const Barrier &barrier : view.launch.run->barriers)
    for (const Expr test : conjunctsOf(barrier.guard))
      if (test.has(trait::DeviceCounter) || test.traits() == trait::Input)
        lengths.set_union(inputsIn(test));
  lengths.set_subtract(inputsIn(view.launch.threadsPerBlock()));
  for (const Barrier &barrier : view.launch.run->barriers)
    lengths.set_subtract(divisorsIn(barrier.guard));
  if (const std::optional<Scenario> longer = view.raising(*first, lengths, moreData))
    scenarios.push_back(*longer);
  Assignment wider = first->inputs;
  if (const Expr side = view.launch.block[0].value;
      side.symbol() && wider.contains(side) &&
      first->valueOf(view.launch.threadsPerBlock()) <= context.program.target.wavefront) {
    wider[side] = int64_t{2} * context.program.target.wavefront;
    if (const Scenario twoWaves(wider); context.solver.solve(twoWaves(view.happens())))
      scenarios.push_back(twoWaves);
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

} // namespace dcu
