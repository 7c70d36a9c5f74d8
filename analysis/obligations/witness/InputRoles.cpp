#include "analysis/obligations/witness/InputRoles.h"

#include "analysis/obligations/witness/Coordinate.h"

namespace dcu {
namespace {

/// The inputs that `extent`, or a cap on it, takes off a size.
void addMargins(Expr extent, ExprSet &margins) {
  if (extent.op() == Op::Min)
    for (const Expr limit : extent.operands())
      addMargins(limit, margins);
  const llvm::SmallVector<Term, 8> terms = termsOf(extent);
  if (llvm::any_of(terms, [](Term term) { return term.coefficient > 0; }))
    for (const Term term : terms)
      if (term.coefficient < 0 && term.atom.symbol() && term.atom.traits() == trait::Input)
        margins.insert(term.atom);
}

/// The inputs that the kernel adds to a size where the grid has a fixed padding.
void addHalos(Expr padded, const KernelRun &run, ExprSet &margins) {
  for (const BoundTest &test : run.boundTests) {
    const llvm::SmallVector<Term, 8> terms = termsOf(test.end);
    const auto isCounted = [&](Term term) { return mentions(padded, term.atom); };
    if (llvm::any_of(terms, [&](Term term) { return term.coefficient > 0 && isCounted(term); }))
      for (const Term term : terms)
        if (term.atom.symbol() && term.atom.traits() == trait::Input && !isCounted(term))
          margins.insert(term.atom);
  }
}

ExprSet marginsOf(const Launch &launch) {
  ExprSet margins;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    for (const Expr divisor : findIn(side.value, trait::Input, [](Expr part) {
           return part.op() == Op::Divide && part.operand(1).op() == Op::PowerOfTwo;
         }))
      margins.set_union(inputsIn(divisor.operand(1)));
  for (const Quantity &side : launch.grid)
    for (const Rounding &rounding : roundingsIn(side.derivation)) {
      addMargins(rounding.extent, margins);
      if (launch.run && rounding.extent.constantPart() > 0)
        addHalos(rounding.extent, *launch.run, margins);
    }
  if (!launch.run)
    return margins;
  for (const BoundTest &test : launch.run->boundTests)
    margins.set_union(halosIn(*launch.run, test.position));
  // The number of a bit.
  ExprSet guards;
  for (const Access &access : launch.run->accesses)
    guards.insert(access.guard);
  for (const Expr guard : guards)
    for (const Expr bit : findIn(guard, trait::Input, [](Expr part) {
           return part.op() == Op::PowerOfTwo && part.operand(0).symbol();
         }))
      margins.set_union(inputsIn(bit));
  return margins;
}

Expr whereGiven(llvm::ArrayRef<Expr> sizes) {
  Expr areGiven = 1;
  for (const Expr size : sizes)
    for (const Expr choice :
         findIn(size, trait::Input, [](Expr part) { return part.op() == Op::Select; })) {
      const Expr test = choice.operand(0);
      const bool isDefault = choice.operand(1).isConstant();
      const Expr given = choice.operand(isDefault ? 2 : 1);
      if (test.op() != Op::IsZero && test.op() != Op::IsNonZero)
        continue;
      if (test.traits() == trait::Input && choice.operand(isDefault ? 1 : 2).isConstant() &&
          given.symbol() && !mentions(test, given) &&
          llvm::none_of(inputsIn(test), [](Expr input) { return input.range().high == 1; }))
        areGiven = areGiven && (isDefault ? !test : test);
    }
  return areGiven;
}

/// Finds the inputs that the kernel compares with small constants, and uses in no address.
void addModes(const Launch &launch, InputProblem &problem) {
  constexpr int64_t LargestMode = 32;
  ExprSet guards;
  ExprSet offsets(problem.sizes.begin(), problem.sizes.end());
  for (const Access &access : launch.run->accesses) {
    guards.insert_range(conjunctsOf(access.guard));
    offsets.insert(access.offset);
  }
  for (const Expr guard : guards) {
    if (guard.traits() != trait::Input)
      continue;
    for (const Expr test :
         findIn(guard, trait::Input, [](Expr part) { return part.op() == Op::IsZero; })) {
      const int64_t value = -test.operand(0).constantPart();
      if (const Expr input = test.operand(0) + value;
          input.symbol() && value >= 0 && value <= LargestMode)
        problem.modes[input].insert(value);
    }
  }
  for (const Expr input : problem.inputs)
    if (problem.modes.contains(input) &&
        llvm::any_of(offsets, [&](Expr offset) { return !coefficientOf(offset, input).is(0); }))
      problem.modes.erase(input);
}

void addSides(const Launch &launch, InputProblem &problem) {
  const Traits used = launch.run->readsGridSize | trait::axis(0) | axesUsedBy(*launch.run);
  for (unsigned axis = 0; axis < 3; ++axis) {
    for (const auto &[side, index] : {std::pair(launch.grid[axis].value, trait::block(axis)),
                                      std::pair(launch.block[axis].value, trait::thread(axis))})
      if (side.symbol() && (used & index) == 0)
        problem.unusedSides.insert(side);
    problem.waveSizes.set_union(divisorsIn(launch.block[axis].value));
  }
  // Shared memory has a part for each of the groups that the block is divided into.
  for (const Expr groups : findIn(launch.sharedBytes, trait::Input, [&](Expr part) {
         return part.op() == Op::Divide && part.operand(1).symbol() &&
                llvm::is_contained(
                    {launch.block[0].value, launch.block[0].value + part.operand(1) - 1},
                    part.operand(0));
       }))
    problem.waveSizes.insert(groups.operand(1));
}

/// A kernel that bounds all three axes by one size is for a cube, and a caller that is out of view
/// is taken to know that. Two such axes are more often a slip.
Expr sidesOfCube(const Launch &launch) {
  ExprSet ends;
  Traits bounded = 0;
  for (const BoundTest &test : launch.run->boundTests) {
    if (!test.end.has(trait::Input))
      continue;
    ends.set_union(inputsIn(test.end));
    bounded |= test.position.traits();
  }
  Expr areEqual = 1;
  if (launch.hasUnseenCallers && ends.size() == 1 && (bounded & trait::Block) == trait::Block)
    for (const Quantity &side : launch.grid)
      if (const ExprSet sizes = inputsIn(side.value); launch.site && sizes.size() == 1)
        areEqual = areEqual && equal(sizes.front(), ends.front());
  return areEqual;
}

/// Each call of a function in another file gives an input of its own, as in
/// `<<<n / blockSize(), blockSize()>>>`.
Expr settingsAgree(const Launch &launch) {
  const auto isAnswer = [](Expr value) {
    return value.symbol() && value.traits() == trait::Input && value.symbol()->name.empty();
  };
  Expr agree = 1;
  for (const auto [blocks, threads] : llvm::zip(launch.grid, launch.block))
    for (const Rounding &count : roundingsIn(blocks.derivation))
      if (isAnswer(threads.value) && isAnswer(count.piece))
        agree = agree && equal(count.piece, threads.value);
  return agree;
}

/// No caller means the kernel to divide by zero, as a quotient of two sizes may make it do.
Expr quotientsDivide(const Launch &launch) {
  Expr areDivisors = 1;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    const Expr value = argument.number.value;
    if (argument.kind != Argument::Kind::Integer || value.op() != Op::Divide ||
        value.traits() != trait::Input)
      return;
    const auto divides = [&](Expr part) {
      return (part.op() == Op::Divide || part.op() == Op::Remainder) && part.operand(1) == value;
    };
    if (llvm::any_of(launch.run->accesses, [&](const Access &access) {
          return anyIn(access.offset, trait::Input, divides);
        }))
      areDivisors = areDivisors && !equal(value, 0);
  });
  return areDivisors;
}

/// A tensor's count of elements is the product of its sides.
Expr tensorsAreWhole(const ExprSet &inputs) {
  constexpr int64_t UnnamedRows = 3;
  Expr areWhole = 1;
  for (const Expr count : inputs) {
    if (!count.symbol()->extent)
      continue;
    Expr rows = UnnamedRows;
    Expr row = 1;
    for (const Expr side : inputs)
      if (const auto &extent = side.symbol()->extent;
          extent && extent->isSideOf(count.symbol()->extent)) {
        if (extent->kind == TensorExtent::Kind::FirstSide)
          rows = side;
        else
          row = row * side;
      }
    if (!row.is(1))
      areWhole = areWhole && equal(count, rows * row);
  }
  return areWhole;
}

/// Nor is a side that the host has fixed left out of that product.
Expr holdFixedSides(const ExprSet &counts, Expr checks) {
  Expr holds = 1;
  for (const Expr check : conjunctsOf(checks)) {
    const int64_t length = check.op() == Op::IsZero ? -check.operand(0).constantPart() : 0;
    const Symbol *side = length > 1 ? (check.operand(0) + length).symbol() : nullptr;
    for (const Expr count : counts)
      if (side && side->extent && side->extent->isSideOf(count.symbol()->extent))
        holds = holds && equal(count % length, 0);
  }
  return holds;
}

/// A tensor has an element at least for each index of its first side, and just one if the kernel is
/// not told the two apart.
Expr holdFirstSides(const ExprSet &counts, const ExprSet &sides, const ExprSet &passed) {
  Expr holds = 1;
  for (const Expr count : counts)
    for (const Expr side : sides)
      if (const auto &extent = side.symbol()->extent;
          extent && extent->kind == TensorExtent::Kind::FirstSide &&
          extent->isSideOf(count.symbol()->extent))
        holds = holds && (passed.contains(side) ? count >= side : equal(count, side));
  return holds;
}

} // namespace

void addInputRoles(const Launch &launch, const ExprSet &shaping, const ExprSet &passed,
                   InputProblem &problem) {
  problem.margins = marginsOf(launch);
  problem.areGiven = whereGiven(problem.sizes);
  problem.condition = problem.condition && holdFixedSides(problem.inputs, launch.condition) &&
                      tensorsAreWhole(passed) && settingsAgree(launch) &&
                      holdFirstSides(shaping, problem.inputs, passed);
  if (launch.run) {
    addModes(launch, problem);
    addSides(launch, problem);
    problem.condition = problem.condition && sidesOfCube(launch) && quotientsDivide(launch);
  }
}

} // namespace dcu
