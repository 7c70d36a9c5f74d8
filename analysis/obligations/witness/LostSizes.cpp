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
      Expr &input = inputs[symbol.symbol()->name];
      if (!input.exists() || fieldOf(symbol) == symbol.symbol()->name)
        input =
            makeSymbol({.kind = Symbol::Kind::Input,
                        .name = symbol.symbol()->name,
                        .range = {0, std::min(symbol.range().high, LargestWideInput)},
                        .usualRange = Interval{0, std::min(symbol.range().high, LargestInput)}});
      asInput.bind(symbol, {input});
    }
  }

  Launch copyOf(Launch launch) {
    for (Quantity &side : llvm::concat<Quantity>(launch.grid, launch.block))
      asInput.update(side);
    for (Argument &argument : launch.arguments)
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
    launch.run = Arena::keep(copyOf(*launch.run));
    launch.hasGuessedSizes = true;
    return launch;
  }

private:
  KernelRun copyOf(const KernelRun &original) {
    KernelRun run{original.name, original.key, original.place, original.threadIndex,
                  original.blockIndex};
    run.readsGridSize = original.readsGridSize;
    for (Access access : original.accesses) {
      access.buffer = asInput(access.buffer);
      access.offset = asInput(access.offset);
      access.guard = asInput(access.guard);
      run.accesses.push_back(access);
    }
    for (const auto &[dividend, divisor] : original.remainders)
      run.remainders.emplace_back(asInput(dividend), asInput(divisor));
    return run;
  }

  Rewriter asInput;
};

} // namespace

const Launch *withLostSizesAsInputs(const Launch &launch) {
  ExprSet lost;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    lost.set_union(lostIn(side.value));
  if (lost.empty() || !launch.run)
    return nullptr;
  for (const Expr fact : conjunctsOf(launch.condition))
    if (fact.has(trait::Lost) && mayDemandRoundness(fact) &&
        llvm::any_of(lost, [&](Expr size) { return mentionsField(fact, fieldOf(size)); }))
      return nullptr;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    lost.set_union(lostIn(argument.number.value));
    if (argument.buffer)
      lost.set_union(lostIn(argument.buffer->bytes));
  });
  if (launch.tailUses)
    for (const Derivation *use : *launch.tailUses)
      lost.set_union(lostIn(use ? use->value : Expr()));
  return Arena::keep(Copier(lost).copyOf(launch));
}

} // namespace dcu
