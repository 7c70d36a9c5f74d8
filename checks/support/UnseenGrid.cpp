#include "checks/support/UnseenGrid.h"

#include "analysis/obligations/Naming.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "checks/support/Evidence.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

bool hasUnseenGrid(const LaunchView &view) {
  const Expr blocks = view.launch.grid[0].value;
  if (view.isStandIn())
    return view.launch.isForUnreadLaunch;
  return blocks.has(trait::Unreadable) ? roundingsIn(view.launch.grid[0].derivation).empty()
                                       : view.isShapeOpen() && blocks.symbol();
}

bool testsPosition(const Launch &launch) {
  const auto isTested = [](const Operation &operation) {
    return operation.guard.has(trait::block(0)) ||
           (operation.guard.has(trait::thread(0)) && operation.guard.has(trait::Input));
  };
  return llvm::any_of(launch.run->accesses,
                      [&](const Access &access) {
                        return !access.guard.has(trait::Unreadable) && isTested(access);
                      }) ||
         llvm::any_of(launch.run->boundTests,
                      [](const BoundTest &test) { return test.position.has(trait::block(0)); });
}

bool isSizedByGrid(const Launch &launch, const Buffer &buffer) {
  return buffer.bytes.exists() &&
         llvm::any_of(symbolsIn(launch.grid[0].value, trait::Unreadable | trait::Input),
                      [&](Expr part) { return mentions(buffer.bytes, part); });
}

/// Null if the kernel checks its position anywhere, or also takes its block for a row.
const Access *uncheckedAccessOf(const Launch &launch) {
  const KernelRun &run = *launch.run;
  if (!run.isReadToEnd() || testsPosition(launch))
    return nullptr;
  const Access *first = nullptr;
  for (const Access &access : run.accesses) {
    if (!access.offset.has(trait::block(0)) || access.buffer->isDeclaredArray() ||
        withAnyStrides(access.offset).has(trait::Unreadable))
      continue;
    if (!isGlobalIndex(launch, access.offset) || isSizedByGrid(launch, *access.buffer))
      return nullptr;
    if (!first && !access.guard.has(trait::axis(0)))
      first = &access;
  }
  return first;
}

bool isMadeFromGivenSize(const LaunchView &view) {
  const Expr blocks = view.launch.grid[0].value;
  return blocks.has(trait::Unknown) && !view.doubtsGrid() &&
         llvm::any_of(inputsIn(blocks),
                      [&](Expr size) { return view.passedInputs().contains(size); });
}

} // namespace

std::vector<Finding> uncheckedInUnseenGrids(CheckContext &context) {
  std::set<Place> checking;
  llvm::MapVector<Place, std::pair<const LaunchView *, const Access *>, std::map<Place, unsigned>>
      unchecked;
  for (const LaunchView *view : context.kernelRuns()) {
    const Launch &launch = view->launch;
    if (!hasUnseenGrid(*view))
      continue;
    if (llvm::any_of(launch.run->boundTests,
                     [&](const BoundTest &test) { return isGlobalIndex(launch, test.position); }))
      checking.insert(*launch.run->place);
    else if (const Access *access = uncheckedAccessOf(launch))
      unchecked.insert({*launch.run->place, {view, access}});
  }
  std::vector<Finding> findings;
  for (const auto &[view, access] : llvm::make_second_range(unchecked)) {
    if (checking.size() <= unchecked.size() && !isMadeFromGivenSize(*view))
      continue;
    Finding &finding = findings.emplace_back(findingAt(*access->site, view->launch));
    finding.message =
        llvm::formatv("{0} of '{1}' at a global thread index that is never checked",
                      access->isWrite ? "write" : "read", nameIn(view->launch, *access->buffer));
    finding.explanation = "the grid is not in view; unless it fits the data exactly, the last "
                          "block's spare threads go past its end";
    finding.advice =
        "compare the index with the element count before the first access, as in 'if (i < n)'";
  }
  return findings;
}

} // namespace dcu
