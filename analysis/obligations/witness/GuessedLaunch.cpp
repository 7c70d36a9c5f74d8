#include "analysis/obligations/witness/GuessedLaunch.h"

#include "analysis/model/Arena.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {
namespace {

using Step = Derivation::Kind;

template <typename Kind, typename... Fields>
void rewrite(Rewriter &guesses, std::vector<Kind> &operations, Fields... fields) {
  for (Kind &operation : operations) {
    operation.guard = guesses(operation.guard);
    ((operation.*fields = guesses(operation.*fields)), ...);
  }
}

KernelRun guessedCopyOf(KernelRun run, Rewriter &guesses) {
  run.branches.clear();
  // A size that was lost may well be round, so it stays unknown there.
  rewrite(guesses, run.quotients, &SizeQuotient::piece);
  run.quietAccesses.clear();
  rewrite(guesses, run.accesses, &Access::buffer, &Access::offset, &Access::value, &Access::fits);
  rewrite(guesses, run.barriers);
  rewrite(guesses, run.hiddenBarriers);
  rewrite(guesses, run.idleTests, &IdleTest::end);
  rewrite(guesses, run.aborts);
  rewrite(guesses, run.boundTests, &BoundTest::position, &BoundTest::end);
  rewrite(guesses, run.narrowIndices, &NarrowIndex::value);
  for (auto &[dividend, divisor] : run.remainders)
    std::tie(dividend, divisor) = std::pair(guesses(dividend), guesses(divisor));
  for (Expr &product : run.wideProducts)
    product = guesses(product);
  for (const Buffer *&array : run.sharedArrays)
    array = guesses(array);
  return run;
}

/// The call out of view that gives `count`, or what `count` is the cap of.
const Derivation *callBehind(const Derivation *count) {
  const Derivation *call = nullptr;
  walkDerivation(count, [&](const Derivation &step) {
    if (step.kind == Step::Unread && step.left && !call)
      call = &step;
    return step.kind == Step::Variable || step.kind == Step::Clamp;
  });
  return call;
}

/// What `call` divides by, if the launch shows that it divides: it is given the block's length, or
/// else the kernel has a thread for each element. Null otherwise.
const Derivation *pieceFor(const Launch &launch, unsigned axis, const Derivation &call) {
  const Expr side = launch.block[axis].value;
  if (call.right)
    return !side.is(1) && exactQuotient(call.right->value, side).value_or(0).constant() > 0
               ? call.right
               : nullptr;
  const auto isOfGlobalIndex = [&](const BoundTest &test) {
    return isGlobalIndex(launch, test.position, axis);
  };
  return llvm::any_of(launch.run->boundTests, isOfGlobalIndex)
             ? Arena::keep(Derivation{Step::Leaf, side})
             : nullptr;
}

} // namespace

Launch guessedCopyOf(const Launch &launch, Rewriter &guesses) {
  Launch copy = launch;
  copy.sharedBytes = guesses(copy.sharedBytes);
  for (Quantity &side : llvm::concat<Quantity>(copy.grid, copy.block))
    guesses.update(side);
  for (Argument &argument : llvm::concat<Argument>(copy.arguments, copy.constants))
    guesses.update(argument);
  copy.condition = guesses(copy.condition);
  if (copy.tailUses) {
    std::vector<const Derivation *> uses;
    for (const Derivation *use : *copy.tailUses)
      uses.push_back(guesses(use));
    copy.tailUses = Arena::keep(std::move(uses));
  }
  copy.run = Arena::keep(guessedCopyOf(*copy.run, guesses));
  copy.hasGuessedSizes = true;
  return copy;
}

const Launch &withCountsRoundedUp(const Launch &launch) {
  Rewriter guesses;
  bool isGuessed = false;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Derivation *call = callBehind(launch.grid[axis].derivation);
    const Derivation *piece = call ? pieceFor(launch, axis, *call) : nullptr;
    if (!piece)
      continue;
    const Expr count = (call->left->value + piece->value - 1) / piece->value;
    const Site *site = call->value.symbol()->origin->site;
    guesses.bind(
        call->value,
        {count, Arena::keep(Derivation{
                    Step::DivideUp, count, call->left, piece, {}, site ? site->place : nullptr})});
    isGuessed = true;
  }
  return isGuessed ? *Arena::keep(guessedCopyOf(launch, guesses)) : launch;
}

bool isTemplateParameter(const Symbol &symbol) {
  return symbol.origin->reason == Reason::NotInstantiated && !symbol.name.empty() &&
         symbol.name == symbol.origin->detail;
}

bool guessTemplateNumbers(const Launch &launch, Expr blockLength, Rewriter &guesses) {
  const KernelRun &run = *launch.run;
  const Expr thread = run.threadIndex[0];
  ExprSet numbers;
  ExprSet lengths;
  for (const Access &access : run.accesses) {
    if (!access.offset.has(trait::Unknown) && !access.guard.has(trait::Unknown))
      continue;
    numbers.set_union(symbolsIn(access.offset + access.guard, trait::Unknown));
    if (!thread.symbol() || !coefficientOf(access.offset, thread).is(access.bytes))
      continue;
    if (access.buffer->kind == Buffer::Kind::Shared && access.buffer->bytes.exists() &&
        access.offset == thread * access.bytes && !access.guard.has(trait::Thread))
      lengths.insert(exactQuotient(access.buffer->bytes, access.bytes).value_or(0));
    else if (run.blockIndex[0].symbol())
      lengths.insert(
          exactQuotient(coefficientOf(access.offset, run.blockIndex[0]), access.bytes).value_or(0));
  }
  lengths.remove_if([](Expr length) { return !length.symbol() || !length.has(trait::Unknown); });
  numbers.set_union(lengths);
  bool isGuessed = false;
  for (const Expr number : numbers) {
    const Symbol &symbol = *number.symbol();
    if (!symbol.origin || !isTemplateParameter(symbol) ||
        !(symbol.typical || (lengths.size() == 1 && lengths.front() == number)))
      continue;
    guesses.bind(number, {symbol.typical ? Expr(*symbol.typical) : blockLength});
    isGuessed = true;
  }
  return isGuessed;
}

} // namespace dcu
