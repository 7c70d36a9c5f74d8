#include "analysis/obligations/witness/LostSizes.h"

#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/GuessedLaunch.h"
#include "analysis/obligations/witness/LaunchView.h"
#include "analysis/summary/Rewriter.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringMap.h"

namespace dcu {
namespace {

/// Whether `unknown` comes of a call, or of code that did not compile, that is given only
/// constants.
bool isAnswer(Expr unknown) {
  const Symbol *symbol = unknown.symbol();
  if (!symbol || !symbol->origin)
    return unknown.isConstant();
  const Origin &origin = *symbol->origin;

  return (isOutOfView(origin.reason) || origin.reason == Reason::Dependency) &&
         origin.reason != Reason::SetElsewhere && !isTemplateParameter(*symbol) &&
         llvm::all_of(symbol->sources, isAnswer);
}

/// A `main` has worked it out from constants, as a table of sizes is, so no user chooses it.
bool isFixedByProgram(const Launch &launch, Expr unknown) {
  return !launch.hasUnseenCallers && unknown.traits() == trait::Unknown &&
         llvm::is_contained({Reason::NotModelled, Reason::Budget, Reason::LoopCarried},
                            unknown.symbol()->origin->reason);
}

bool isTested(const Launch &launch, Expr size) {
  return llvm::any_of(launch.run->boundTests,
                      [&](const BoundTest &test) { return mentions(test.end, size); });
}

/// The kernel is given `size` itself, as a count.
bool isPassed(const Launch &launch, Expr size) {
  return llvm::any_of(launch.arguments, [&](const Argument &one) {
    return one.kind == Argument::Kind::Integer && one.number.value == size;
  });
}

/// The kernel keeps its threads below `size` itself, which so need not fill the last block.
bool isBoundOfThreads(const Launch &launch, Expr size) {
  return size.symbol()->origin->reason != Reason::LoopCarried &&
         llvm::any_of(launch.run->boundTests, [&](const BoundTest &test) {
           return test.end == size && isGlobalIndex(launch, test.position);
         });
}

/// Nothing that is computed in reals has been padded.
bool isScaledAndTested(const Launch &launch, Expr size) {
  return size.symbol()->origin->reason == Reason::RealNumber && isTested(launch, size);
}

/// The sizes in `side` that code out of view answers, and that the kernel takes too.
ExprSet answerIn(const Launch &launch, Expr side) {
  ExprSet sizes = symbolsIn(side, trait::Unreadable);
  sizes.remove_if([&](Expr size) {
    return !isAnswer(size) || size.range().high <= UINT16_MAX || size.symbol()->name.empty() ||
           !(side == size || side.op() == Op::Min) || !isPassed(launch, size);
  });
  return sizes;
}

/// The unknown sizes that `side` is rounded from, and that are as free as a field is: what code out
/// of view answers to a question with no size in it, as `shape.count()`, and what is rounded up and
/// either comes from data or is tested by the kernel.
ExprSet freeSizesIn(const Launch &launch, const Quantity &side) {
  ExprSet sizes;
  if (!side.value.has(trait::Unreadable))
    return sizes;
  for (const Rounding &rounding : roundingsIn(side.derivation)) {
    const Expr left = rounding.extent % rounding.piece;
    const bool isRoundedUp =
        rounding.direction == Rounding::Direction::Up ||
        anyIn(side.value, trait::Unreadable, [&](Expr part) { return part == left; });
    // A call may have padded it, and a loop may have made it from round constants.
    const auto mayBeUneven = [&](Expr size) {
      const Reason reason = size.symbol()->origin->reason;
      return ((reason == Reason::RealNumber || reason == Reason::LoadedIndex) &&
              (launch.hasUnseenCallers || size.has(trait::Input | trait::Lost))) ||
             (!isTemplateParameter(*size.symbol()) &&
              (isTested(launch, size) || isPassed(launch, rounding.extent)));
    };
    for (const Expr size : symbolsIn(rounding.extent, trait::Unreadable))
      if ((isAnswer(size) ||
           ((isRoundedUp || isScaledAndTested(launch, size) || isBoundOfThreads(launch, size)) &&
            mayBeUneven(size))) &&
          size.range().high > UINT16_MAX && !isFixedByProgram(launch, size) &&
          (rounding.piece.op() == Op::Min || !mentions(rounding.piece, size) ||
           (isRoundedUp && rounding.piece.symbol() && rounding.piece != size)))
        sizes.insert(size);
  }
  return sizes;
}

/// What an input is capped by, if `side` is the lesser of the two; else `side`.
Expr unreadCapOf(Expr side) {
  if (side.op() != Op::Min || side.operands().size() != 2)
    return side;
  const bool isFirst = side.operand(0).has(trait::Unreadable);
  const Expr wish = side.operand(isFirst ? 1 : 0), cap = side.operand(isFirst ? 0 : 1);
  return wish.symbol() && wish.traits() == trait::Input && cap.op() != Op::Sum &&
                 cap.op() != Op::Product
             ? cap
             : side;
}

/// The sides of the block that have an unknown in them other than `sizes`. Each is a setting as a
/// whole, however the host comes by it.
ExprSet unreadSidesOf(const Launch &launch, const ExprSet &sizes) {
  ExprSet sides;
  for (const Quantity &side : launch.block)
    if (side.value.op() != Op::Sum && side.value.op() != Op::Product &&
        !llvm::set_is_subset(symbolsIn(side.value, trait::Unreadable), sizes))
      sides.insert(unreadCapOf(side.value));
  return sides;
}

/// Two reads of a lost field are two symbols.
bool mentionsField(Expr expr, llvm::StringRef field) {
  return llvm::any_of(symbolsIn(expr, trait::Lost), [&](Expr symbol) {
    return fieldOf(symbol) == field || llvm::any_of(symbol.symbol()->sources, [&](Expr source) {
             return mentionsField(source, field);
           });
  });
}

/// Reads that are written alike give the same. A bare field name may be that of any object.
bool isToldByName(Expr unknown) {
  const Symbol &symbol = *unknown.symbol();
  return fieldOf(unknown) != symbol.name ||
         (!symbol.name.empty() && symbol.kind == Symbol::Kind::Lost &&
          symbol.origin->reason == Reason::DidNotCompile);
}

/// The unknowns in the arguments and the host's tests, and the kernel's own undeclared names, that
/// are written as one of `sizes` is.
ExprSet namesakesOf(const ExprSet &sizes, const Launch &launch) {
  ExprSet unknowns = lostIn(launch.condition);
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer)
      unknowns.set_union(symbolsIn(argument.number.value, trait::Unknown));
  });
  if (!launch.run->skipped.empty())
    for (const Access &access : launch.run->accesses)
      unknowns.set_union(lostIn(access.offset + access.guard));
  unknowns.remove_if([&](Expr unknown) {
    return !unknown.symbol()->origin || !isToldByName(unknown) ||
           llvm::none_of(sizes,
                         [&](Expr size) { return size.symbol()->name == unknown.symbol()->name; });
  });
  return unknowns;
}

/// The sides of the grid that cannot be read, and that the kernel takes no notice of.
ExprSet idleSidesOf(const Launch &launch) {
  ExprSet sides;
  for (unsigned axis = 1; axis < 3; ++axis)
    if (const Expr side = launch.grid[axis].value;
        side.symbol() && side.has(trait::Unknown) && !launch.grid[axis].derivation &&
        ((axesUsedBy(*launch.run) | launch.run->readsGridSize) & trait::block(axis)) == 0)
      sides.insert(side);
  return sides;
}

/// `launch` with the numbers in `__constant__` variables that lay out its shared memory or are
/// multiplied into an index, where no host code in view sets them.
const Launch *withUnsetConstants(const Launch &launch) {
  ExprSet sizes;
  for (const Access &access : launch.run->accesses)
    if (access.buffer->isShared() && access.offset.has(trait::Loaded))
      sizes.set_union(symbolsIn(access.offset + access.guard, trait::Loaded));
  for (const NarrowIndex &index : launch.run->narrowIndices)
    if (index.isKeptWide && index.value.has(trait::Loaded))
      sizes.set_union(symbolsIn(index.value + index.guard, trait::Loaded));
  sizes.remove_if([](Expr size) { return !isNamedConstant(size); });
  if (sizes.empty())
    return &launch;
  Launch copy = launch;
  for (const Expr size : sizes)
    copy.constants.push_back(
        {.kind = Argument::Kind::Integer, .name = size.symbol()->name, .number = {size}});
  return Arena::keep(std::move(copy));
}

/// Whether `fact` has the yes or no of code that is not in view.
bool isCheckOutOfView(Expr fact) {
  return llvm::any_of(symbolsIn(fact, trait::Unreadable), [](Expr symbol) {
    return symbol.usualRange().high == 1 && symbol.symbol()->kind != Symbol::Kind::Lost;
  });
}

/// A check that cannot be read looks at a size that the launch is shaped by.
bool isShapeDoubted(const Launch &launch) {
  const HostCondition host(launch.condition, {});
  return llvm::any_of(llvm::concat<const Quantity>(launch.grid, launch.block),
                      [&](const Quantity &side) { return host.doubts(side.value); });
}

/// Null if there is nothing to guess.
const Launch *withInputsFor(const Launch &launch, ExprSet sizes, const ExprSet &blockSides) {
  constexpr int64_t LongestSide = 1024;
  Rewriter guesses;
  for (const Expr side : blockSides)
    guesses.bind(side, {makeInput(side.symbol() ? side.symbol()->name : "", {1, LongestSide})});
  for (const Expr side : idleSidesOf(launch)) {
    sizes.remove(side);
    guesses.bind(side, {1});
  }
  sizes.set_union(namesakesOf(sizes, launch));
  llvm::StringMap<Expr> inputs;
  for (const Expr symbol : sizes) {
    const int64_t least = std::clamp<int64_t>(symbol.range().low, 0, LargestInput);
    Expr &input = inputs[symbol.symbol()->name];
    if (!input.exists() || !isToldByName(symbol))
      input = makeSymbol(
          {.kind = Symbol::Kind::Input,
           .name = symbol.symbol()->name,
           .range = {least, std::clamp(symbol.range().high, least, LargestWideInput)},
           .usualRange = Interval{least, std::clamp(symbol.range().high, least, LargestInput)}});
    guesses.bind(symbol, {input});
  }
  const Expr length = Rewriter(guesses)(launch.block[0].value);
  const bool hasTemplateNumbers = guessTemplateNumbers(launch, length, guesses);
  if (sizes.empty() && blockSides.empty() && !hasTemplateNumbers && !launch.hasGuessedSizes &&
      !isShapeDoubted(launch))
    return nullptr;
  Launch copy = guessedCopyOf(launch, guesses);
  llvm::SmallVector<Expr, 8> facts = conjunctsOf(copy.condition);
  llvm::erase_if(facts, [](Expr fact) {
    return fact.has(trait::Unreadable) && !mayDemandRoundness(fact) && !isCheckOutOfView(fact);
  });
  copy.condition = allOf(facts);
  return Arena::keep(std::move(copy));
}

} // namespace

llvm::StringRef fieldOf(Expr symbol) {
  const llvm::StringRef name = symbol.symbol()->name;
  return name.substr(name.find_last_of(".>") + 1).split('[').first;
}

ExprSet lostIn(Expr expr) {
  if (!expr.exists())
    return {};
  return findIn(expr, trait::Lost, [](Expr part) {
    return part.symbol() && part.symbol()->kind == Symbol::Kind::Lost;
  });
}

Expr inTermsOf(Expr known, Expr other) {
  Substitution same;
  for (const Expr read : lostIn(other))
    for (const Expr earlier : lostIn(known))
      if (isToldByName(read) && read.symbol()->name == earlier.symbol()->name)
        same.bind(read, earlier);
  return same(other);
}

const Launch *withLostSizesAsInputs(const Launch &given) {
  if (!given.run || !given.site)
    return nullptr;
  const Launch &launch = withCountsRoundedUp(given);
  ExprSet lost;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block)) {
    lost.set_union(lostIn(side.value));
    lost.set_union(freeSizesIn(launch, side));
    lost.set_union(answerIn(launch, side.value));
  }
  const ExprSet blockSides = unreadSidesOf(launch, lost);
  if (lost.empty() && blockSides.empty() && !launch.hasGuessedSizes)
    return withInputsFor(launch, {}, {});
  for (const Expr fact : conjunctsOf(launch.condition)) {
    // Each call gives a symbol of its own, so there is no telling which one a check is of.
    const auto mayBeChecked = [&](Expr size) {
      return size.has(trait::Lost) ? fact.has(trait::Lost) && mentionsField(fact, fieldOf(size))
                                   : testsDivisibility(fact, trait::Unknown);
    };
    if (llvm::any_of(lost, mayBeChecked) && mayDemandRoundness(fact))
      return nullptr;
  }
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    lost.set_union(lostIn(argument.number.value));
    if (argument.buffer)
      lost.set_union(lostIn(argument.buffer->bytes));
  });
  if (launch.tailUses)
    for (const Derivation *use : *launch.tailUses)
      lost.set_union(lostIn(use ? use->value : Expr()));
  return withInputsFor(launch, lost, blockSides);
}

const Launch *withUnknownsAsInputs(const Launch &given) {
  if (!given.run)
    return nullptr;
  const Launch &launch = *withUnsetConstants(withCountsRoundedUp(given));
  ExprSet unknowns;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    unknowns.set_union(symbolsIn(side.value, trait::Unreadable));
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    // An unknown that is only a yes or a no may go with others in any way.
    if (argument.kind == Argument::Kind::Integer && argument.number.value.range().high > 1)
      unknowns.set_union(symbolsIn(argument.number.value, trait::Unreadable));
  });
  // An argument whose type is missing has its fields only in the kernel.
  for (const BoundTest &test : launch.run->boundTests)
    if (test.isOfArgument && !launch.site)
      unknowns.set_union(lostIn(test.end));
  unknowns.remove_if([&](Expr unknown) { return isFixedByProgram(launch, unknown); });

  // A block that is as long as the data, up to a cap, keeps that tie.
  ExprSet blockSides = unreadSidesOf(launch, {});
  blockSides.remove_if([&](Expr side) {
    return side.symbol() || isPassed(launch, side) ||
           (side.op() == Op::Min && llvm::any_of(side.operands(), std::mem_fn(&Expr::isConstant)));
  });
  return withInputsFor(launch, unknowns, blockSides);
}

} // namespace dcu
