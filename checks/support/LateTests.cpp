#include "checks/support/LateTests.h"

#include "analysis/obligations/Naming.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"
#include "checks/support/DataTests.h"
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

bool precedesInEachThread(const Access &access, const Operation &later) {
  const llvm::SmallVector<Expr, 8> tests = conjunctsOf(later.guard);
  return access.order < later.order &&
         llvm::all_of(
             conjunctsOf(access.guard), [&](Expr part) { return llvm::is_contained(tests, part); });
}

/// Each thread that gets to the test has made the access, whatever the value.
bool comesFirst(const Access &access, const SignTest &test) {
  // A function that is called later may test its argument for its other callers.
  const bool isInCallee =
      test.site->caller && !llvm::is_contained(chainOf(access.site), test.site->caller);
  return !isInCallee && !mentions(access.guard, test.value) && precedesInEachThread(access, test);
}

Finding testedAfterwards(const Launch &launch, const Access &access, const char *why,
                         const Site *test) {
  Finding finding = findingAt(*access.site, launch);
  finding.confidence = Confidence::Likely;
  finding.message =
      llvm::formatv("{0} of '{1}' at an index that is tested only afterwards",
                    access.isWrite ? "write" : "read", nameIn(launch, *access.buffer));
  finding.explanation = why;
  finding.advice = "test the index before the access";
  if (test)
    finding.notes.insert(finding.notes.begin(), {*test->place, "the guard is here"});
  return finding;
}

bool isReadOfUnsizedData(const Access &access) {
  return !access.isWrite && access.buffer->kind == Buffer::Kind::Unseen &&
         !access.buffer->hasReadableSize() && !access.offset.has(trait::Unknown);
}

/// Whether some thread makes `read` although it would fail `test`.
bool mayFail(Solver &solver, const LaunchView &view, const Access &read, Expr test) {
  return !view.scenarios().empty() && !view.doubts(test) &&
         solver.solve(
             view.scenarios().front()(view.isThread() && guardForSomeData(read.guard) && !test));
}

/// Whether `test` is made only for some values that `read` gives, and its bound is that of the
/// data.
bool waitsFor(const BoundTest &test, const Access &read, const Launch &launch) {
  const auto isAtPosition = [&](const Access &access, Expr position) {
    return offsetFromArgument(launch, access) == position * access.bytes;
  };
  if (!isAtPosition(read, test.position) || !precedesInEachThread(read, test))
    return false;
  const llvm::SmallVector<Expr, 8> earlier = conjunctsOf(read.guard);
  const bool testsValue = llvm::any_of(conjunctsOf(test.guard), [&](Expr part) {
    return !llvm::is_contained(earlier, part) && hasLoadFrom(unknownsBehind(part), *read.buffer);
  });
  return testsValue && llvm::any_of(launch.run->boundTests, [&](const BoundTest &other) {
           return other.end == test.end &&
                  llvm::any_of(launch.run->accesses, [&](const Access &guarded) {
                    return guarded.buffer == read.buffer && isUnder(guarded, other) &&
                           isAtPosition(guarded, other.position);
                  });
         });
}

/// The part of `test` that tells a block's threads and rounds apart, if the rest is a length that
/// the block has loaded; else it does not exist.
Expr positionInRow(Expr test) {
  if (test.op() != Op::IsNegative || !test.has(trait::Loaded) || test.has(trait::Unknown))
    return {};
  Expr position = 0;
  for (const Term term : termsOf(test.operand(0)))
    if (term.atom.has(trait::Loaded) && term.atom.has(trait::Thread))
      return {};
    else if (!term.atom.has(trait::Loaded) && term.atom.has(trait::Thread | trait::DeviceCounter))
      position = position + term.atom * term.coefficient;
  return position.has(trait::Thread) && isPlainPosition(position) ? position : Expr();
}

/// Whether `read` is at `position` of a row that `test` gives the end of, and no padding follows:
/// the row starts where the data says.
bool isInRaggedRow(const Access &read, Expr test, Expr position) {
  const Expr start = read.offset - position * read.bytes;
  return !start.has(trait::Thread) && !anyLimits(read.guard, trait::Thread) &&
         llvm::none_of(symbolsIn(position, trait::DeviceCounter),
                       [&](Expr counter) { return mentions(start, counter); }) &&
         llvm::any_of(symbolsIn(start, trait::Loaded),
                      [&](Expr loaded) { return mentions(test, loaded); });
}

std::optional<Finding> beforeEndOfRaggedRow(Solver &solver, const LaunchView &view) {
  const KernelRun &run = *view.launch.run;
  const auto results = llvm::make_filter_range(run.accesses, [](const Access &access) {
    return access.isWrite && !access.buffer->isDeclaredArray() &&
           access.offset.has(trait::Thread) && access.guard.has(trait::Thread);
  });
  if (results.empty())
    return std::nullopt;
  for (const Expr test : conjunctsOf(results.begin()->guard)) {
    const Expr position = positionInRow(test);
    if (!position.exists())
      continue;
    for (const Access &read : run.accesses)
      if (isReadOfUnsizedData(read) && isInRaggedRow(read, test, position) &&
          precedesInEachThread(read, *results.begin()) && mayFail(solver, view, read, test))
        return testedAfterwards(view.launch, read, "the test shows that the index can be too large",
                                nullptr);
  }
  return std::nullopt;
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
      return testedAfterwards(launch, access, "the test shows that the index can be negative",
                              test.site);
    }
  }
  return std::nullopt;
}

std::optional<Finding> readBeforeEndTest(Solver &solver, const LaunchView &view) {
  const Launch &launch = view.launch;
  for (const BoundTest *test : view.sizeTests()) {
    if (!test->guard.has(trait::Unreadable) || test->isInclusive || test->isAsserted)
      continue;
    for (const Access &read : launch.run->accesses)
      if (isReadOfUnsizedData(read) && waitsFor(*test, read, launch) &&
          mayFail(solver, view, read, test->position < test->end))
        return testedAfterwards(launch, read, "the test shows that the index can be too large",
                                test->site);
  }
  return beforeEndOfRaggedRow(solver, view);
}

} // namespace dcu
