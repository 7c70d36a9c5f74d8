// `barrier-divergence`: one thread of a block reaches a barrier that another does not.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/ThreadPair.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

/// Whether the guard compares with an input that the launch's shape knows nothing of. The caller
/// may well choose the two to fit.
bool dependsOnUnrelatedInput(const Launch &launch, Expr guard) {
  ExprSet shaping;
  for (unsigned axis = 0; axis < 3; ++axis) {
    shaping.set_union(inputsIn(launch.grid[axis].value));
    shaping.set_union(inputsIn(launch.block[axis].value));
  }
  return llvm::any_of(conjunctsOf(guard), [&](Expr part) {
    // A loop that strides over the data ends unevenly for all but a few sizes.
    return part.has(trait::Thread) && !part.has(trait::DeviceCounter) &&
           llvm::any_of(inputsIn(part), [&](Expr input) { return !shaping.contains(input); });
  });
}

std::optional<Finding> checkBarrier(Solver &solver, const LaunchView &view,
                                    const Barrier &barrier) {
  const Launch &launch = view.launch;
  const Expr guard = readableGuard(barrier.guard);
  if (!guard.has(trait::Thread) || view.doubts(guard) ||
      launch.threadsPerBlock().has(trait::Unreadable))
    return std::nullopt;
  // What cannot be read may let the second thread in after all.
  llvm::SmallVector<Expr, 8> sure = conjunctsOf(barrier.guard);
  llvm::erase_if(sure, [](Expr part) { return part.has(trait::Unreadable); });
  const bool fitsAnyBlock =
      !launch.threadsPerBlock().isConstant() && (view.isStandIn() || !guard.has(trait::Block));
  const std::array<Expr, 3> &block = launch.run->blockIndex;
  const Expr isFirstBlock = equal(block[0] + block[1] + block[2], 0);
  for (const Scenario &scenario : view.scenarios()) {
    ThreadPair pair(view, scenario);
    Expr parts = pair.exists() && scenario(guard) && !pair.second(allOf(sure));
    // Where the launch's fit is not known, only a split of the very first threads is sure.
    if (fitsAnyBlock || dependsOnUnrelatedInput(launch, guard))
      parts = parts && pair.firstNumber() + pair.secondNumber() <= 1 && isFirstBlock &&
              (view.isStandIn() && guard.has(trait::Input) ? 0 : 1);
    const Solution solution = solver.solve(parts);
    if (!solution)
      continue;
    const Assignment values = scenario.with(solution.values);
    Finding finding = findingAt(*barrier.site, launch);
    finding.confidence = view.isStandIn() ? Confidence::Likely : Confidence::Proven;
    finding.witness = witnessOf(launch, guard, values);
    finding.message = "only some threads of a block reach this barrier";
    finding.explanation = llvm::formatv("{0}{1} of block {2} waits here and {3} does not",
                                        withClause(finding.witness), pair.firstText(values),
                                        blockText(launch, values), pair.secondText(values));
    finding.advice = "let every thread reach the barrier, and guard only the work around it";
    finding.witness.emplace_back("arriving_thread",
                                 valueAt(pair.firstNumber(), values).value_or(0));
    finding.witness.emplace_back("absent_thread", valueAt(pair.secondNumber(), values).value_or(0));
    finding.experiment = experimentOf(launch, values, barrier.site);
    return finding;
  }
  return std::nullopt;
}

} // namespace

void checkBarrierDivergence(CheckContext &context) {
  // One early return is behind all the barriers after it.
  std::set<Place> faultyKernels;
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    llvm::DenseSet<Expr> uniform;
    for (const Barrier &barrier : run.barriers) {
      if (faultyKernels.contains(*run.place) || !uniform.insert(barrier.guard).second)
        continue;
      if (std::optional<Finding> finding = checkBarrier(context.solver, *view, barrier)) {
        faultyKernels.insert(*run.place);
        context.report("barrier-divergence", std::move(*finding));
      }
    }
  }
}

} // namespace dcu
