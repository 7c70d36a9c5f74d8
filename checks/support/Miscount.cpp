#include "checks/support/Miscount.h"

#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

/// The divisions that count the blocks for the position of `test`, if that is a global index.
std::vector<Rounding> countsFor(const Launch &launch, const BoundTest &test) {
  for (unsigned axis = 0; axis < 3; ++axis)
    if (isGlobalIndex(launch, test.position, axis))
      return roundingsIn(launch.grid[axis].derivation);
  return {};
}

bool boundsOtherAxis(const Launch &launch, const BoundTest &test, Expr size) {
  return size.symbol() && llvm::any_of(launch.run->boundTests, [&](const BoundTest &other) {
           return other.end == size && !other.position.has(test.position.traits() & trait::Block) &&
                  llvm::any_of(countsFor(launch, other),
                               [&](const Rounding &count) { return count.extent == size; });
         });
}

/// The kernel walks `size` in a loop of its own, as it does with another side of the data.
bool boundsOwnLoop(const Launch &launch, const BoundTest &test, Expr size) {
  const auto isWalk = [&](Expr part) {
    return part.op() == Op::IsNegative && !part.has(trait::Position) &&
           part.has(trait::DeviceCounter) &&
           withoutTermsOf(part.operand(0) + size, trait::DeviceCounter).isConstant();
  };
  return size.has(trait::Input) && !test.position.has(trait::DeviceCounter) &&
         llvm::none_of(launch.run->boundTests,
                       [&](const BoundTest &other) { return other.end == size; }) &&
         llvm::any_of(launch.run->accesses, [&](const Access &access) {
           return isUnder(access, test) && llvm::any_of(conjunctsOf(access.guard), isWalk);
         });
}

bool isStranger(const LaunchView &view, const BoundTest &test, const Rounding &count) {
  const ExprSet shaping = view.shapingInputs();
  // The size of a buffer may be a capacity, which the bound is the used part of.
  const auto isSizedByIt = [&](const Access &access) {
    return access.buffer->bytes.exists() && mentions(access.buffer->bytes, count.extent);
  };
  // A field is a new input after a call out of view, though that seldom changes it.
  return shaping.size() == 1 && shaping.front() == count.extent &&
         count.extent.symbol()->name != test.end.symbol()->name &&
         !view.passedInputs().contains(count.extent) && !view.launch.hasGuessedSizes &&
         !test.position.has(trait::DeviceCounter) && !mentions(view.happens(), test.end) &&
         choicesOf(view.launch.block[0].value).contains(count.piece) &&
         llvm::none_of(view.launch.run->accesses, isSizedByIt);
}

} // namespace

Miscount miscountFor(const LaunchView &view, const BoundTest &test) {
  for (const Rounding &count : countsFor(view.launch, test)) {
    if (test.end.op() == Op::Product && count.extent.has(trait::Input) &&
        exactQuotient(test.end, count.extent))
      return Miscount::Factor;
    if (count.extent != test.end && test.end.has(trait::Input) &&
        boundsOwnLoop(view.launch, test, count.extent))
      return Miscount::OtherBound;
    if (!test.end.symbol() || count.extent == test.end)
      continue;
    if (boundsOtherAxis(view.launch, test, count.extent))
      return Miscount::OtherBound;
    if (isStranger(view, test, count))
      return Miscount::Stranger;
  }
  return Miscount::None;
}

bool hasAxesSwapped(const Launch &launch, const BoundTest &test) {
  const auto counts = [&](unsigned axis) {
    return llvm::any_of(roundingsIn(launch.grid[axis].derivation),
                        [&](const Rounding &rounding) { return rounding.extent == test.end; });
  };
  const auto isTestedOn = [&](unsigned axis) {
    return llvm::any_of(launch.run->boundTests, [&](const BoundTest &other) {
      return other.end == test.end && other.position.has(trait::block(axis));
    });
  };
  // Where the rows agree with the grid, it is the guards that are swapped.
  ExprSet alongX;
  for (const BoundTest &other : launch.run->boundTests)
    if ((other.position.traits() & trait::Block) == trait::block(0))
      alongX.set_union(inputsIn(other.end));
  const bool fitsRows = llvm::any_of(launch.run->accesses, [&](const Access &access) {
    const auto isInOffset = [&](Expr size) { return mentions(access.offset, size); };
    const Expr block = launch.run->blockIndex[0];
    const auto isLengthAlongX = [&](Expr size) {
      return isInOffset(size) &&
             !(block.symbol() && mentions(coefficientOf(access.offset, block), size));
    };
    return llvm::any_of(inputsIn(launch.grid[0].value), isLengthAlongX) &&
           (alongX.empty() || !llvm::all_of(alongX, isInOffset));
  });
  return !fitsRows && test.end.has(trait::Input) && test.position.has(trait::Block) &&
         llvm::none_of(llvm::seq(3U),
                       [&](unsigned axis) {
                         return test.position.has(trait::block(axis)) &&
                                llvm::set_is_subset(inputsIn(test.end),
                                                    inputsIn(launch.grid[axis].value));
                       }) &&
         llvm::any_of(llvm::seq(3U),
                      [&](unsigned axis) { return counts(axis) && !isTestedOn(axis); });
}

} // namespace dcu
