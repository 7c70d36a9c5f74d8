#include "checks/support/IdleAxis.h"

#include "analysis/obligations/witness/TestedAccess.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

/// A loop that is unrolled takes further positions at the same test.
bool takesOnlyFirst(const KernelRun &run, const IdleTest &test) {
  return (run.readsGridSize & trait::block(test.axis)) == 0 &&
         llvm::all_of(run.idleTests, [&](const IdleTest &other) {
           return other.axis != test.axis || other.position.is(0);
         });
}

/// The one thread loops up to the bound itself, which is no side of another axis too.
bool walksAlong(const KernelRun &run, const IdleTest &test) {
  const auto isLoopToEnd = [&](Expr part) {
    return part.op() == Op::IsNegative && part.has(trait::DeviceCounter) &&
           asBound(part).end == test.end;
  };
  return llvm::any_of(run.accesses,
                      [&](const Access &access) {
                        return llvm::any_of(conjunctsOf(access.guard), isLoopToEnd);
                      }) &&
         llvm::none_of(run.boundTests, [&](const BoundTest &other) {
           return other.end == test.end && !other.position.has(trait::DeviceCounter);
         });
}

const Access *writeUnder(const KernelRun &run, const IdleTest &test) {
  const Expr holds = test.end > 0;
  const auto write = llvm::find_if(run.accesses, [&](const Access &access) {
    return access.isWrite && access.order > test.order && !access.buffer->isDeclaredArray() &&
           (holds.is(1) || llvm::is_contained(conjunctsOf(access.guard), holds));
  });
  return write == run.accesses.end() ? nullptr : &*write;
}

} // namespace

std::optional<Finding> idleAxisOf(CheckContext &context, const LaunchView &view) {
  const Launch &launch = view.launch;
  for (const IdleTest &test : launch.run->idleTests) {
    const Access *write =
        takesOnlyFirst(*launch.run, test) ? writeUnder(*launch.run, test) : nullptr;
    // The host's own loop may move the data along that axis.
    if (!write || walksAlong(*launch.run, test) || write->offset.has(trait::HostCounter) ||
        test.end.has(trait::Unreadable | trait::HostCounter) || view.doubts(test.end))
      continue;
    for (const Scenario &scenario : view.scenarios()) {
      const int64_t end = scenario.valueOf(test.end).value_or(0);
      if (end < 2 ||
          !context.solver.solve(scenario(view.isThread() && withoutUnreadable(test.guard))))
        continue;
      Finding finding = findingAt(*launch.site, launch);
      finding.witness = witnessOf(launch, test.end, scenario.inputs);
      finding.message = llvm::formatv(
          "the launch does not reach all the elements of '{0}' that the kernel's guard admits",
          nameIn(launch, *write->buffer));
      finding.explanation = llvm::formatv(
          "{0}the guard admits {1} along {2}, where the launch has one block of one thread",
          withClause(finding.witness), counted(end, "position"), "xyz"[test.axis]);
      finding.advice = "give the grid a side for this bound too";
      finding.witness.insert(finding.witness.end(), {{"first_unprocessed", 1}, {"elements", end}});
      finding.notes.insert(finding.notes.begin(), {*test.site->place, "the guard is here"});
      return finding;
    }
  }
  return std::nullopt;
}

} // namespace dcu
