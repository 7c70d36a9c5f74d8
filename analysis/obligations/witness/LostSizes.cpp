#include "analysis/obligations/witness/LostSizes.h"

#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"
#include "analysis/summary/Rewriter.h"
#include "llvm/ADT/StringMap.h"

namespace dcu {
namespace {

ExprSet lostIn(Expr expr) {
  if (!expr.exists())
    return {};
  return findIn(expr, trait::Lost, [](Expr part) {
    return part.symbol() && part.symbol()->kind == Symbol::Kind::Lost;
  });
}

/// Whether `unknown` comes of a call, or of code that did not compile, that is given only
/// constants.
bool isAnswer(Expr unknown) {
  const Symbol *symbol = unknown.symbol();
  if (!symbol || !symbol->origin)
    return unknown.isConstant();
  const Origin &origin = *symbol->origin;
  const bool isTemplateParameter = !symbol->name.empty() && symbol->name == origin.detail;
  return (isOutOfView(origin.reason) || origin.reason == Reason::Dependency) &&
         origin.reason != Reason::SetElsewhere && !isTemplateParameter &&
         llvm::all_of(symbol->sources, isAnswer);
}

/// What code out of view answers to a question that has no size in it, as `shape.count()`, where
/// the grid is rounded from that. It is as free as a field is.
ExprSet toldSizesIn(const Quantity &side) {
  ExprSet sizes;
  if (!side.value.has(trait::Unknown))
    return sizes;
  for (const Rounding &rounding : roundingsIn(side.derivation))
    for (const Expr size : symbolsIn(rounding.extent, trait::Unknown))
      if (isAnswer(size) && size.range().high > UINT16_MAX && !mentions(rounding.piece, size))
        sizes.insert(size);
  return sizes;
}

/// `n` of `config->n` or `config->n[1]`. Two reads of a lost field are two symbols.
llvm::StringRef fieldOf(Expr lost) {
  const llvm::StringRef name = lost.symbol()->name;
  return name.substr(name.find_last_of(".>") + 1).split('[').first;
}

/// Whether `fact` is a test of divisibility, or a check by code that is not in view.
bool mayDemandRoundness(Expr fact) {
  return testsDivisibility(fact, trait::Unreadable) ||
         llvm::any_of(symbolsIn(fact, trait::Unreadable), [](Expr symbol) {
           return symbol.usualRange().high == 1 && symbol.symbol()->kind != Symbol::Kind::Lost;
         });
}

bool mentionsField(Expr expr, llvm::StringRef field) {
  return llvm::any_of(symbolsIn(expr, trait::Lost), [&](Expr symbol) {
    return fieldOf(symbol) == field || llvm::any_of(symbol.symbol()->sources, [&](Expr source) {
             return mentionsField(source, field);
           });
  });
}

class Copier {
public:
  explicit Copier(const ExprSet &lost) {
    // Reads that are written alike give the same. A bare field name may be that of any object.
    llvm::StringMap<Expr> inputs;
    for (const Expr symbol : lost) {
      const int64_t least = std::clamp<int64_t>(symbol.range().low, 0, LargestInput);
      Expr &input = inputs[symbol.symbol()->name];
      if (!input.exists() || fieldOf(symbol) == symbol.symbol()->name)
        input = makeSymbol(
            {.kind = Symbol::Kind::Input,
             .name = symbol.symbol()->name,
             .range = {least, std::clamp(symbol.range().high, least, LargestWideInput)},
             .usualRange = Interval{least, std::clamp(symbol.range().high, least, LargestInput)}});
      asInput.bind(symbol, {input});
    }
  }

  Launch copyOf(Launch launch, bool isWhole) {
    launch.sharedBytes = asInput(launch.sharedBytes);
    for (Quantity &side : llvm::concat<Quantity>(launch.grid, launch.block))
      asInput.update(side);
    for (Argument &argument : llvm::concat<Argument>(launch.arguments, launch.constants))
      asInput.update(argument);
    llvm::SmallVector<Expr, 8> facts = conjunctsOf(asInput(launch.condition));
    llvm::erase_if(
        facts, [](Expr fact) { return fact.has(trait::Unreadable) && !mayDemandRoundness(fact); });
    launch.condition = allOf(facts);
    if (launch.tailUses) {
      std::vector<const Derivation *> uses;
      for (const Derivation *use : *launch.tailUses)
        uses.push_back(asInput(use));
      launch.tailUses = Arena::keep(std::move(uses));
    }
    launch.run = Arena::keep(copyOf(*launch.run, isWhole));
    launch.hasGuessedSizes = true;
    return launch;
  }

private:
  template <typename Kind, typename... Fields>
  std::vector<Kind> copyOf(std::vector<Kind> operations, Fields... fields) {
    for (Kind &operation : operations) {
      operation.guard = asInput(operation.guard);
      ((operation.*fields = asInput(operation.*fields)), ...);
    }
    return operations;
  }

  KernelRun copyOf(const KernelRun &original, bool isWhole) {
    KernelRun run{original.name, original.key, original.place, original.threadIndex,
                  original.blockIndex};
    run.readsGridSize = original.readsGridSize;
    run.accesses = copyOf(original.accesses, &Access::buffer, &Access::offset, &Access::value);
    for (const auto &[dividend, divisor] : original.remainders)
      run.remainders.emplace_back(asInput(dividend), asInput(divisor));
    if (!isWhole)
      return run;
    run.barriers = copyOf(original.barriers);
    run.waveOperations = original.waveOperations;
    run.boundTests = copyOf(original.boundTests, &BoundTest::position, &BoundTest::end);
    run.narrowIndices = copyOf(original.narrowIndices, &NarrowIndex::value);
    for (const Expr product : original.wideProducts)
      run.wideProducts.push_back(asInput(product));
    for (const Buffer *array : original.sharedArrays)
      run.sharedArrays.push_back(asInput(array));
    run.loops = original.loops;
    run.readsBlockSize = original.readsBlockSize;
    run.launchBound = original.launchBound;
    run.opaqueCallOrders = original.opaqueCallOrders;
    run.isComplete = original.isComplete;
    return run;
  }

  Rewriter asInput;
};

} // namespace

const Launch *withLostSizesAsInputs(const Launch &launch) {
  ExprSet lost;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    lost.set_union(lostIn(side.value));
  for (const Quantity &side : launch.grid)
    lost.set_union(toldSizesIn(side));
  if (lost.empty() || !launch.run)
    return nullptr;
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
  return Arena::keep(Copier(lost).copyOf(launch, /*isWhole=*/false));
}

const Launch *withUnknownsAsInputs(const Launch &launch) {
  ExprSet unknowns;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    unknowns.set_union(symbolsIn(side.value, trait::Unreadable));
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    // An unknown that is only a yes or a no may go with others in any way.
    if (argument.kind == Argument::Kind::Integer && argument.number.value.range().high > 1)
      unknowns.set_union(symbolsIn(argument.number.value, trait::Unreadable));
  });
  if (unknowns.empty() || !launch.run)
    return nullptr;
  return Arena::keep(Copier(unknowns).copyOf(launch, /*isWhole=*/true));
}

} // namespace dcu
