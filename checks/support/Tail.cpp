#include "checks/support/Tail.h"

#include "analysis/model/ExprWalk.h"

namespace dcu {
namespace {

using Step = Derivation::Kind;

/// `n % b` or `n / b * b`: where the tail is, or how long.
bool computesTail(llvm::ArrayRef<const Derivation *> roots, const Rounding &rounding,
                  bool countsRemainders) {
  const Expr covered = rounding.division->value * rounding.piece;
  return anyStep(roots, [&](const Derivation &step) {
    if (step.kind == Step::Remainder)
      return countsRemainders && step.left->value == rounding.extent &&
             step.right->value == rounding.piece;
    return step.kind == Step::Multiply && step.value == covered &&
           anyStep(&step, [&](const Derivation &part) { return rounding.isAt(part); });
  });
}

/// Whether a grid or an argument only asks if there is a remainder, as rounding up does.
bool isRoundedUpElsewhere(const Program &program, const Rounding &rounding) {
  const Expr hasRemainder = truthOf(rounding.extent % rounding.piece);
  const auto testsRemainder = [&](const Quantity &side) {
    return anyIn(side.value, trait::Input,
                 [&](Expr part) { return part == hasRemainder || part == !hasRemainder; });
  };
  return llvm::any_of(program.launches, [&](const Launch *other) {
    return llvm::any_of(other->grid, testsRemainder) ||
           llvm::any_of(other->arguments, [&](const Argument &argument) {
             return argument.kind == Argument::Kind::Integer &&
                    !argument.number.value.isCondition() && testsRemainder(argument.number);
           });
  });
}

/// Another kernel works on a buffer of the launch's, from where the tail starts or for its length.
bool takesTail(const Launch &other, const Launch &launch, const Rounding &rounding) {
  if (!other.run || !launch.run || other.run->key == launch.run->key)
    return false;
  const Expr count = rounding.division->value;
  const bool hasRemainder =
      llvm::is_contained(other.run->remainders, std::pair(rounding.extent, rounding.piece));
  return llvm::any_of(other.run->accesses, [&](const Access &access) {
    const bool startsThere = count.op() == Op::Divide &&
                             coefficientOf(access.offset, count) == rounding.piece * access.bytes;
    return (hasRemainder || startsThere) &&
           llvm::any_of(launch.run->accesses,
                        [&](const Access &own) { return own.buffer == access.buffer; });
  });
}

} // namespace

bool hostSeesToTail(const Program &program, const Launch &launch, const Rounding &rounding) {
  const auto isComputed = [&](bool countsRemainders) {
    return launch.tailUses && computesTail(*launch.tailUses, rounding, countsRemainders);
  };
  return (isComputed(true) && (!isRoundedUpElsewhere(program, rounding) || isComputed(false))) ||
         llvm::any_of(program.launches,
                      [&](const Launch *other) { return takesTail(*other, launch, rounding); });
}

std::set<Place> otherCountsOf(const Launch &launch, const Rounding &rounding) {
  std::set<Place> places;
  if (launch.tailUses)
    for (const Derivation *use : *launch.tailUses)
      if (use && use->kind == Step::Divide && use->place && !rounding.isAt(*use) &&
          use->left->value == rounding.extent && use->value == rounding.division->value)
        places.insert(*use->place);
  return places;
}

bool isForRemainder(const Launch &launch, Expr piece) {
  const auto takesIt = [&](const Derivation &step) {
    return step.kind == Step::Remainder && step.right->value == piece;
  };
  return llvm::any_of(launch.arguments, [&](const Argument &argument) {
    return anyStep(argument.number.derivation, takesIt);
  });
}

bool stridesOverGrid(const KernelRun &run, unsigned axis) {
  return (run.readsGridSize & trait::block(axis)) != 0 &&
         llvm::any_of(run.accesses, [](const Access &access) {
           return access.offset.has(trait::DeviceCounter | trait::Unknown) ||
                  (access.guard.has(trait::DeviceCounter) && !access.offset.has(trait::Block));
         });
}

} // namespace dcu
