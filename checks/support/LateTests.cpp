#include "checks/support/LateTests.h"

#include "analysis/obligations/Naming.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/solver/Polynomial.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

/// Whether `value` counts from the start of the buffer or of a row. What is added to a position of
/// the same stride is a distance, which may well be negative.
bool isIndexIn(Expr offset, Expr value) {
  const Expr stride = coefficientOf(offset, value);
  const Expr rest = offset - stride * value;
  return stride.constant().value_or(stride.is(0) ? 0 : 1) > 0 && !stride.has(trait::Varying) &&
         !mentions(rest, value) && rest.constantPart() < stride.constant().value_or(INT64_MAX) &&
         llvm::none_of(
             symbolsIn(rest, trait::Varying | trait::Input | trait::Unreadable),
             [&](Expr other) {
               return coefficientOf(rest, other) == stride &&
                      (other.has(trait::Position | trait::DeviceCounter) || !stride.isConstant());
             });
}

/// Each thread that gets to the test has made the access, whatever the value.
bool comesFirst(const Access &access, const SignTest &test) {
  const llvm::SmallVector<Expr, 8> later = conjunctsOf(test.guard);
  // A function that is called later may test its argument for its other callers.
  const bool isInCallee =
      test.site->caller && !llvm::is_contained(chainOf(access.site), test.site->caller);
  return access.order < test.order && !isInCallee && !mentions(access.guard, test.value) &&
         llvm::all_of(
             conjunctsOf(access.guard),
             [&](Expr part) { return part.is(1) || llvm::is_contained(later, part); });
}

} // namespace

std::optional<Finding> accessBeforeSignTest(const LaunchView &view) {
  const Launch &launch = view.launch;
  for (const SignTest &test : launch.run->signTests) {
    for (const Access &access : launch.run->accesses) {
      if (access.order > test.order)
        break;
      if (!mentions(access.offset, test.value) || !comesFirst(access, test) ||
          access.offset != offsetFromArgument(launch, access) ||
          !isIndexIn(access.offset, test.value))
        continue;
      Finding finding = findingAt(*access.site, launch);
      finding.confidence = Confidence::Likely;
      finding.message =
          llvm::formatv("{0} of '{1}' at an index that is tested only afterwards",
                        access.isWrite ? "write" : "read", nameIn(launch, *access.buffer));
      finding.explanation = "the test shows that the index can be negative";
      finding.advice = "test the index before the access";
      finding.notes.insert(finding.notes.begin(), {*test.site->place, "the guard is here"});
      return finding;
    }
  }
  return std::nullopt;
}

} // namespace dcu
