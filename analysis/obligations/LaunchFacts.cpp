#include "analysis/obligations/LaunchFacts.h"

#include "analysis/solver/Polynomial.h"

namespace dcu {
namespace {

constexpr Traits Any = ~Traits{0};

void addSizesIn(Expr count, ExprSet &seen, ExprSet &sizes) {
  if (count.isCondition() || !seen.insert(count))
    return;
  if (count.symbol() && count.range().low < 0)
    sizes.insert(count);
  if (count.op() == Op::Sum) {
    for (const Term term : termsOf(count))
      if (term.coefficient > 0)
        addSizesIn(term.atom, seen, sizes);
    return;
  }
  // `max(n, 1)` is how a program says that `n` may be anything.
  if (count.op() != Op::Max)
    for (const Expr operand : count.operands())
      addSizesIn(operand, seen, sizes);
}

} // namespace

Expr partsBearingOn(Expr condition, ExprSet relevant) {
  const llvm::SmallVector<Expr, 8> parts = conjunctsOf(condition);
  llvm::DenseMap<Expr, llvm::SmallVector<Expr, 2>> partsWith;
  for (const Expr part : parts)
    for (const Expr symbol : symbolsIn(part, Any))
      partsWith[symbol].push_back(part);
  ExprSet kept;
  for (size_t next = 0; next < relevant.size(); ++next)
    for (const Expr part : partsWith.lookup(relevant[next]))
      if (kept.insert(part))
        relevant.set_union(symbolsIn(part, Any));
  return condition.isConstant() ? condition : allOf(kept.getArrayRef());
}

LaunchFacts::LaunchFacts(const Launch &launch, const Target &target) {
  llvm::SmallVector<Expr, 16> counts{launch.sharedBytes};
  llvm::SmallVector<Expr, 16> facts;
  for (unsigned axis = 0; axis < 3; ++axis) {
    counts.append({launch.grid[axis].value, launch.block[axis].value});
    facts.append({launch.run->threadIndex[axis] < launch.block[axis].value,
                  launch.run->blockIndex[axis] < launch.grid[axis].value});
  }
  // A larger block is refused. One that is always too large is another check's finding.
  if (const Expr threads = launch.threadsPerBlock(); !threads.isConstant())
    facts.push_back(threads <= int64_t{target.maxThreadsPerBlock});

  ExprSet relevant;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer || argument.kind == Argument::Kind::Pointer)
      relevant.set_union(symbolsIn(argument.number.value, Any));
    if (argument.isNull.exists())
      relevant.set_union(symbolsIn(argument.isNull, Any));
    if (argument.buffer)
      for (const Buffer *buffer : argument.buffer->candidates())
        if (buffer->bytes.exists())
          counts.push_back(buffer->bytes);
  });
  ExprSet seen;
  for (const Expr count : counts) {
    relevant.set_union(symbolsIn(count, Any));
    addSizesIn(count, seen, sizes);
  }
  for (const Expr size : sizes)
    facts.push_back(size >= 0);
  facts.push_back(partsBearingOn(launch.condition, std::move(relevant)));
  condition = allOf(facts);
}

} // namespace dcu
