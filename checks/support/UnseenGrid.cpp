#include "checks/support/UnseenGrid.h"

#include "analysis/obligations/Naming.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"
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

bool testsPosition(const Launch &launch, unsigned axis) {
  const auto isTested = [&](const Operation &operation) {
    return operation.guard.has(trait::block(axis)) ||
           (operation.guard.has(trait::thread(axis)) && operation.guard.has(trait::Input));
  };
  return llvm::any_of(launch.run->accesses,
                      [&](const Access &access) {
                        return !access.guard.has(trait::Unreadable) && isTested(access);
                      }) ||
         llvm::any_of(launch.run->boundTests,
                      [&](const BoundTest &test) { return test.position.has(trait::block(axis)); });
}

bool isSizedByGrid(const Launch &launch, const Buffer &buffer) {
  return buffer.bytes.exists() &&
         llvm::any_of(symbolsIn(launch.grid[0].value, trait::Unreadable | trait::Input),
                      [&](Expr part) { return mentions(buffer.bytes, part); });
}

/// Also if it takes that index apart, as into a row and a column.
bool isAtGlobalIndex(const Launch &launch, const Access &access, unsigned axis) {
  return isGlobalIndex(launch, access.offset, axis) ||
         anyIn(access.offset, trait::block(axis), [&](Expr part) {
           return part.op() == Op::Divide && !part.operand(1).isConstant() &&
                  isGlobalIndex(launch, part.operand(0), axis);
         });
}

bool growsWithBlock(Expr offset, unsigned axis) {
  return llvm::any_of(variablesOf(offset), [&](Expr part) {
    return part.has(trait::block(axis)) && part.op() != Op::Remainder;
  });
}

/// Null if the kernel checks its position anywhere, or also takes its block for a row.
const Access *uncheckedAccessOf(const Launch &launch, unsigned axis) {
  const KernelRun &run = *launch.run;
  if (!run.isReadToEnd() || testsPosition(launch, axis))
    return nullptr;
  const Access *first = nullptr;
  for (const Access &access : run.accesses) {
    if (!growsWithBlock(access.offset, axis) || access.buffer->isDeclaredArray() ||
        withAnyStrides(access.offset).has(trait::Unreadable))
      continue;
    if (!isAtGlobalIndex(launch, access, axis) || isSizedByGrid(launch, *access.buffer))
      return nullptr;
    if (!first && !access.guard.has(trait::axis(axis)))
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

Finding neverChecked(const Launch &launch, const Access &access) {
  Finding finding = findingAt(*access.site, launch);
  finding.message =
      llvm::formatv("{0} of '{1}' at a global thread index that is never checked",
                    access.isWrite ? "write" : "read", nameIn(launch, *access.buffer));
  finding.advice =
      "compare the index with the element count before the first access, as in 'if (i < n)'";
  return finding;
}

/// The grid is rounded up to whole blocks from a count that nothing shows to be round.
bool hasSpareThreads(const LaunchView &view, unsigned axis) {
  const Launch &launch = view.launch;
  return !view.testsRoundness() && !view.doubtsGrid() &&
         llvm::any_of(roundingsIn(launch.grid[axis].derivation), [&](const Rounding &rounding) {
           return rounding.direction == Rounding::Direction::Up &&
                  rounding.piece == launch.block[axis].value && rounding.extent.has(trait::Input) &&
                  contentOf(rounding.extent) == 1 &&
                  !testsDivisibility(rounding.extent, trait::Input);
         });
}

/// A size that the kernel is given and never uses, and that no side of the grid is made to fit.
const Argument *ignoredSizeOf(const LaunchView &view) {
  const Launch &launch = view.launch;
  for (const unsigned position : launch.run->unusedIntegers) {
    if (position >= launch.arguments.size())
      break;
    const Argument &size = launch.arguments[position];
    const auto isMadeFromIt = [&](const Quantity &side) {
      return llvm::any_of(inputsIn(size.number.value),
                          [&](Expr input) { return mentions(side.value, input); });
    };
    if (size.kind == Argument::Kind::Integer && size.number.value.has(trait::Input) &&
        (hasSpareThreads(view, 0) ||
         (size.number.value.traits() == trait::Input &&
          llvm::none_of(llvm::concat<const Quantity>(launch.grid, launch.block), isMadeFromIt))))
      return &size;
  }
  return nullptr;
}

} // namespace

std::optional<Finding> uncheckedBesideIgnoredSize(const LaunchView &view) {
  const Launch &launch = view.launch;
  const Argument *size = ignoredSizeOf(view);
  for (unsigned axis = 0; size && axis < 3; ++axis) {
    const Access *access =
        view.isStandIn() || launch.grid[axis].value.isConstant() || hasSpareThreads(view, axis)
            ? uncheckedAccessOf(launch, axis)
            : nullptr;
    if (!access || access->buffer->bytes.exists() || access->guard.has(trait::Unknown))
      continue;
    Finding finding = neverChecked(launch, *access);
    finding.explanation = llvm::formatv("the kernel is given '{0}' and never uses it; unless the "
                                        "grid fits the data exactly, threads go past its end",
                                        size->name);
    deferToLaunch(finding, launch);
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> uncheckedOnOneAxis(const LaunchView &view) {
  const Launch &launch = view.launch;
  for (unsigned axis = 0; axis < 2 && (view.isStandIn() || hasUnseenGrid(view)); ++axis) {
    const auto *test = llvm::find_if(view.sizeTests(), [&](const BoundTest *one) {
      return isGlobalIndex(launch, one->position, 1 - axis) &&
             !one->position.has(trait::DeviceCounter);
    });
    const Access *access =
        test == view.sizeTests().end() ? nullptr : uncheckedAccessOf(launch, axis);
    if (!access || !isUnder(*access, **test) || !access->offset.has(trait::block(1 - axis)))
      continue;
    Finding finding = neverChecked(launch, *access);
    finding.explanation = llvm::formatv(
        "the kernel tests its position along {0}, and not along {1}", "xy"[1 - axis], "xy"[axis]);
    finding.notes.insert(finding.notes.begin(), {*(*test)->site->place, "the guard is here"});
    deferToLaunch(finding, launch);
    return finding;
  }
  return std::nullopt;
}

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
    else if (const Access *access = uncheckedAccessOf(launch, 0))
      unchecked.insert({*launch.run->place, {view, access}});
  }
  std::vector<Finding> findings;
  for (const auto &[view, access] : llvm::make_second_range(unchecked)) {
    if (checking.size() <= unchecked.size() && !isMadeFromGivenSize(*view))
      continue;
    Finding &finding = findings.emplace_back(neverChecked(view->launch, *access));
    finding.explanation = "the grid is not in view; unless it fits the data exactly, the last "
                          "block's spare threads go past its end";
  }
  return findings;
}

} // namespace dcu
