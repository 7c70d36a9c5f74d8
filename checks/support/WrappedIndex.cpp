#include "checks/support/WrappedIndex.h"

#include "checks/support/Evidence.h"
#include "checks/support/LargeData.h"
#include "checks/support/MadeUpBlock.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

/// The index that `condition` wants not to be negative, if it is a difference; else 0.
Expr differenceIn(Expr condition) {
  const Expr index = condition.op() == Op::IsNegative ? -condition.operand(0) - 1 : 0;
  return llvm::any_of(monomialsOf(index), [](Term term) { return term.coefficient < 0; }) &&
                 index.constantPart() <= 0 && index.constantPart() > INT16_MIN
             ? index
             : 0;
}

bool isStepBack(const Access &access, Expr index) {
  // Sizes that are taken from each other are the caller's to keep in order.
  const bool isPlain = index.has(trait::Varying)
                           ? !index.has(trait::Input | trait::HostCounter | trait::Unreadable)
                           : monomialsOf(index).size() == 1;
  // Shared and local addresses have 32 bits, and wrap back.
  return !index.is(0) && isPlain && !access.buffer->isDeclaredArray() &&
         access.offset != index * access.bytes && hasTermsOf(access.offset, index);
}

} // namespace

std::optional<Finding> unsignedStepBack(CheckContext &context, const LaunchView &given) {
  if (llvm::none_of(given.launch.run->accesses, [](const Access &access) {
        return llvm::any_of(conjunctsOf(access.fits), [&](Expr condition) {
          return isStepBack(access, differenceIn(condition));
        });
      }))
    return std::nullopt;
  const LaunchView &view = context.forAnyUnknowns(given);
  const Launch &launch = view.launch;
  for (const Access &access : launch.run->accesses) {
    for (const Expr condition : conjunctsOf(access.fits)) {
      const Expr index = differenceIn(condition);
      if (!isStepBack(access, index) || access.offset.has(trait::Unreadable) ||
          view.scenarios().empty() || view.doubts(access.guard))
        continue;
      const Scenario scenario = (view.isShapeOpen() ? withMadeUpBlock(context, view) : std::nullopt)
                                    .value_or(view.scenarios().front());
      const Solution solution = context.solver.solve(scenario(
          view.isThread() && readableGuard(access.guard) && index < 0 && access.offset >= 0));
      if (!solution)
        continue;
      const Assignment values = scenario.with(solution.values);
      Finding finding = findingAt(*access.site, launch);
      finding.message =
          llvm::formatv("{0} of '{1}' at an unsigned index that is below zero",
                        access.isWrite ? "write" : "read", nameIn(launch, *access.buffer));
      addInputs(finding.witness, index, values);
      const int64_t meant = valueAt(index, values).value_or(0);
      finding.explanation =
          llvm::formatv("{0}the index {1} becomes {2} in an address of 64 bits",
                        withClause(finding.witness), meant, static_cast<uint32_t>(meant));
      finding.advice = "compute the index as 'int'";
      finding.witness.emplace_back("index", meant);
      deferToLaunch(finding, launch);
      return finding;
    }
  }
  return std::nullopt;
}

} // namespace dcu
