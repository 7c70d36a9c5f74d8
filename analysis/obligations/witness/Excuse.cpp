#include "analysis/obligations/witness/Excuse.h"

#include "analysis/solver/Polynomial.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

/// The inputs that end the loops which all threads go round alike.
ExprSet loopLengthsIn(Expr guard) {
  ExprSet lengths;
  for (const Expr test : conjunctsOf(guard))
    if (test.has(trait::DeviceCounter) && !test.has(trait::Position))
      lengths.set_union(inputsIn(test));
  return lengths;
}

struct Witnessed {
  Solver &solver;
  const LaunchView &view;
  const Launch &launch;
  const Access &access;

  /// An input that sizes the buffer and nothing of the launch has to be given its one right value.
  bool isSizedApart() const {
    if (const Expr bytes = access.buffer->bytes;
        access.buffer->kind == Buffer::Kind::DynamicShared && bytes.symbol() &&
        !view.passedInputs().contains(bytes) && !view.shapingInputs().contains(bytes))
      return true;
    ExprSet used = view.passedInputs();
    used.set_union(inputsIn(access.offset));
    // The host's loop hands out pieces of a fixed length until it has reached that size.
    for (const Expr round : symbolsIn(access.offset, trait::HostCounter))
      for (const Expr test : conjunctsOf(view.happens()))
        if (mentions(test, round))
          used.set_union(inputsIn(test));
    for (unsigned axis = 0; axis < 3; ++axis)
      used.set_union(inputsIn(launch.grid[axis].value + launch.block[axis].value));
    return llvm::any_of(symbolsIn(access.buffer->bytes, trait::Input), [&](Expr input) {
      const auto isItsCount = [&](Expr count) {
        const std::optional<TensorExtent> &side = input.symbol()->extent;
        return side && side->kind == TensorExtent::Kind::FirstSide &&
               side->isSideOf(count.symbol()->extent);
      };
      const bool isDivisor = anyIn(access.buffer->bytes, trait::Input, [&](Expr part) {
        return part.op() == Op::Divide && part.operand(1) == input;
      });
      return input.range().high > 1 && !used.contains(input) && llvm::none_of(used, isItsCount) &&
             (isDivisor || !coefficientOf(access.buffer->bytes, input).is(0)) &&
             !access.buffer->isShared();
    });
  }

  /// Whether the host ties one of `inputs` to another that does not size the buffer either.
  bool areHeldUpByOthers(const ExprSet &inputs) const {
    const auto isGiven = [&](Expr input) { return inputs.contains(input); };
    const auto sizesBuffer = [&](Expr input) { return mentions(access.buffer->bytes, input); };
    return llvm::any_of(conjunctsOf(view.happens()), [&](Expr part) {
      const ExprSet tied = inputsIn(part);
      const bool isComparison = part.op() != Op::And && part.op() != Op::Or;
      return tied.size() > 1 && isComparison && !part.has(trait::HostCounter) &&
             llvm::any_of(tied, isGiven) && llvm::none_of(tied, sizesBuffer);
    });
  }

  /// Inputs that do not size the buffer may be tied to those that do by a rule that only the
  /// caller knows.
  ExprSet unrelatedInputs(const OverrunQuestion &question) const {
    const Expr guard = question.guard;
    ExprSet unrelated = inputsIn(guard && access.offset < 0);
    unrelated.set_union(inputsIn(access.offset));
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (access.offset.has(trait::block(axis)))
        unrelated.set_union(inputsIn(launch.grid[axis].value));
      if (access.offset.has(trait::thread(axis)))
        unrelated.set_union(inputsIn(launch.block[axis].value));
    }
    for (const Expr part : conjunctsOf(view.happens() && guard))
      if (part.has(trait::HostCounter) ? access.offset.has(trait::HostCounter)
                                       : part.has(trait::Varying))
        unrelated.set_union(inputsIn(part));
    unrelated.set_subtract(inputsIn(access.buffer->bytes));
    const bool isFixedArray = access.buffer->isDeclaredArray();
    unrelated.remove_if([&](Expr input) {
      const bool isBlockSide =
          llvm::any_of(launch.block, [&](const Quantity &side) { return side.value == input; });
      // A size that is spread over blocks is meant to fill them.
      const bool fillsBlocks =
          isFixedArray && (access.offset.traits() & ~(trait::Thread | trait::DeviceCounter)) == 0 &&
          llvm::any_of(launch.grid, [&](const Quantity &side) {
            return llvm::any_of(roundingsIn(side.derivation),
                                [&](const Rounding &rounding) { return rounding.extent == input; });
          });
      // So is one that the host caps for a block's side.
      const bool isCappedSide =
          isFixedArray && access.offset.traits() == trait::thread(0) &&
          launch.block[0].value.op() == Op::Min &&
          llvm::any_of(launch.block[0].value.operands(), std::mem_fn(&Expr::isConstant)) &&
          mentions(launch.block[0].value, input);
      return fillsBlocks || isCappedSide || input.range().high == 1 ||
             input.has(trait::HostCounter) ||
             (!isFixedArray && (isBlockSide || input.has(trait::DeviceProperty)));
    });
    return unrelated;
  }

  /// Whether the overrun stays when the `unrelated` inputs are as small as can be, from `least` up.
  bool holdsFromLeast(const Scenario &scenario, const OverrunQuestion &question,
                      const ExprSet &unrelated, int64_t least) const {
    if (unrelated.empty())
      return true;
    if (areHeldUpByOthers(unrelated))
      return false;
    // An offset that an input adds or takes away is in range when it is zero.
    const Scenario lowered = view.lowering(scenario, unrelated, least);
    Substitution withoutShift;
    for (const Expr input : unrelated)
      if (coefficientOf(access.offset, input).isConstant() &&
          !coefficientOf(access.offset, input).is(0) &&
          (question.isBeforeStart || !mentions(question.guard, input)))
        withoutShift.bind(input, 0);
    const Expr extreme = lowered(withoutShift(question.condition));
    return !extreme.has(trait::Unknown) && solver.solve(extreme);
  }

  /// The buffer is enough only where one side of the data is 1, so it was allocated without that.
  bool lacksSide(const Scenario &scenario, const OverrunQuestion &question,
                 const ExprSet &unrelated) const {
    // Others may only say which threads work, as a padding does.
    ExprSet sides = unrelated;
    if (sides.size() > 1) {
      ExprSet indexing = inputsIn(access.offset);
      if (access.offset.has(trait::DeviceCounter))
        indexing.set_union(loopLengthsIn(question.guard));
      sides.remove_if([&](Expr input) { return !indexing.contains(input); });
    }
    return sides.size() == 1 && !access.buffer->isDeclaredArray() &&
           access.buffer->bytes.has(trait::Input) && !sides.front().symbol()->isCounted &&
           mentions(question.guard, sides.front()) &&
           holdsFromLeast(scenario, question, unrelated, 2);
  }

  /// A loop steps back from the thread's position, and stays in the buffer only if it has one
  /// round. Nothing that a caller could make long enough is added to the index.
  bool stepsBackFromStart(const Scenario &scenario, const OverrunQuestion &question,
                          const ExprSet &unrelated) const {
    constexpr int64_t ShortestWindow = 3;
    const ExprSet lengths = loopLengthsIn(question.guard);
    ExprSet shifts = inputsIn(withoutTermsOf(access.offset, trait::Varying));
    shifts.set_subtract(inputsIn(access.buffer->bytes));
    if (!access.offset.has(trait::DeviceCounter) || !access.offset.has(trait::Block) ||
        lengths.empty() || !llvm::set_is_subset(shifts, lengths) || areHeldUpByOthers(unrelated))
      return false;
    const Scenario shortest = view.lowering(scenario, unrelated, ShortestWindow);
    return static_cast<bool>(solver.solve(shortest(question.condition)));
  }

  bool isAtTestedPosition() const {
    return !access.offset.has(trait::Input | trait::Block) &&
           llvm::any_of(view.sizeTests(), [&](const BoundTest *test) {
             return access.offset == test->position * access.bytes;
           });
  }

  /// A thread or a block fills an array of fixed length in a loop, up to one size that nothing
  /// limits.
  bool outgrowsFixedArray() const {
    const ExprSet counters = symbolsIn(access.offset, trait::DeviceCounter);
    if (!access.buffer->isDeclaredArray() || !access.buffer->bytes.isConstant() ||
        !access.isWrite || view.isStandIn() || counters.size() != 1 ||
        (access.offset != counters.front() * access.bytes && !isAtTestedPosition()))
      return false;
    ExprSet sizes;
    for (const Expr test : conjunctsOf(access.guard))
      if (mentions(test, counters.front()))
        sizes.set_union(inputsIn(test));
    return sizes.size() == 1 && !sizes.front().symbol()->isState &&
           !mentions(launch.condition, sizes.front());
  }

  /// The index into an array of fixed length has its range from constants: a loop's, a test's, or a
  /// mask on a global position. The inputs only say how much work there is.
  bool isTooFarByConstants() const {
    if (!access.buffer->isDeclaredArray() || !access.buffer->bytes.isConstant())
      return false;
    const llvm::SmallVector<Expr, 8> tests = conjunctsOf(access.guard);
    const auto isHeldBelowConstant = [&](Expr thread) {
      return llvm::any_of(tests, [&](Expr test) {
        return test.op() == Op::IsNegative && (test.operand(0) - thread).isConstant();
      });
    };
    ExprSet ranging;
    for (const Term term : termsOf(access.offset)) {
      const bool isMask = (term.atom.op() == Op::Remainder || term.atom.op() == Op::BitAnd) &&
                          term.atom.has(trait::Block) && !term.atom.has(trait::Unreadable) &&
                          llvm::any_of(term.atom.operands(), std::mem_fn(&Expr::isConstant));
      if (isMask)
        continue;
      if (term.atom.traits() != trait::DeviceCounter &&
          ((term.atom.traits() & ~trait::Thread) != 0 || !isHeldBelowConstant(term.atom)))
        return false;
      ranging.set_union(symbolsIn(term.atom, trait::Varying));
    }
    return llvm::all_of(tests, [&](Expr test) {
      const ExprSet tested = symbolsIn(test, ~Traits{0});
      return llvm::set_intersects(tested, ranging)
                 ? llvm::set_is_subset(tested, ranging)
                 : !test.has(trait::Input) || test.has(trait::Block | trait::DeviceCounter);
    });
  }

  /// A block has its own shared array, yet picks an element of it by its place in a grid that
  /// grows.
  bool indexesSharedByBlock() const {
    return access.buffer->kind == Buffer::Kind::Shared && access.offset.has(trait::Block) &&
           (access.offset.traits() & ~trait::Position) == 0 &&
           llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
             return access.offset.has(trait::block(axis)) &&
                    !roundingsIn(launch.grid[axis].derivation).empty();
           });
  }

  /// The host holds the one size in question to a limit, and the array is somewhat shorter than
  /// that.
  bool isCheckedForTooMany(const ExprSet &unrelated) const {
    constexpr int64_t MostTimes = 4;
    const std::optional<int64_t> bytes = access.buffer->bytes.constant();
    return unrelated.size() == 1 && access.buffer->isDeclaredArray() && bytes &&
           llvm::any_of(conjunctsOf(view.happens()), [&](Expr check) {
             const std::optional<int64_t> limit =
                 check.op() == Op::IsNegative
                     ? (unrelated.front() - check.operand(0) - 1).constant()
                     : std::nullopt;
             return limit && *limit * access.bytes <= MostTimes * *bytes;
           });
  }

  /// `x[i]` under `i < n`, although the kernel is also given the `m` that `x` is sized by; or the
  /// same with rows of `n`, where the allocation has `m` for that one side.
  bool mistakesOneSizeForAnother() const {
    const ExprSet sizes = inputsIn(access.buffer->bytes);
    const bool isLimitedByCount =
        llvm::any_of(inputsIn(access.guard), [](Expr input) { return input.symbol()->isCounted; });
    if (access.buffer->isDeclaredArray() || isLimitedByCount || sizes.empty() ||
        !llvm::set_is_subset(sizes, view.passedInputs()) || !access.offset.has(trait::Block) ||
        !access.offset.has(trait::Thread) || access.offset.constantPart() != 0 ||
        access.offset.has(trait::HostCounter))
      return false;
    if (sizes.size() == 1)
      return !access.offset.has(trait::Input | trait::DeviceCounter);
    ExprSet used = inputsIn(access.offset);
    const ExprSet strangers = llvm::set_difference(used, sizes);
    for (const Expr test : conjunctsOf(access.guard))
      if (llvm::all_of(symbolsIn(test, trait::Varying),
                       [&](Expr position) { return mentions(access.offset, position); }))
        used.set_union(inputsIn(test));
    for (unsigned axis = 0; axis < 3; ++axis)
      if (access.offset.has(trait::block(axis)))
        used.set_union(inputsIn(launch.grid[axis].value));
    return strangers.size() == 1 && mentions(access.guard, strangers.front()) &&
           llvm::set_difference(used, sizes).size() == 1 &&
           llvm::set_difference(sizes, used).size() == 1;
  }
};

} // namespace

Excuse excuseFor(Solver &solver, const LaunchView &view, const Access &access,
                 const Scenario &scenario, const OverrunQuestion &question) {
  const Witnessed overrun{solver, view, view.launch, access};
  // No caller's rule can help an access that is outside its buffer whenever it is made, unless
  // it is made only in blocks of a size that the caller need not choose.
  const bool isForSomeBlocks =
      view.isStandIn() && llvm::any_of(conjunctsOf(access.guard), [&](Expr test) {
        return test.has(trait::Input) && !test.has(trait::Block) &&
               llvm::all_of(inputsIn(test), [&](Expr input) { return view.isBlockSide(input); });
      });
  if ((access.offset < 0 || access.offset + access.bytes > access.buffer->bytes).is(1))
    return isForSomeBlocks ? Excuse::Likely : Excuse::None;
  const bool isApart = !question.isBeforeStart && overrun.isSizedApart();
  const ExprSet unrelated = isApart ? ExprSet() : overrun.unrelatedInputs(question);
  if (!isApart && overrun.holdsFromLeast(scenario, question, unrelated, 1))
    return Excuse::None;
  const bool isUnlikely =
      question.isBeforeStart
          ? overrun.stepsBackFromStart(scenario, question, unrelated)
          : overrun.mistakesOneSizeForAnother() || overrun.outgrowsFixedArray() ||
                overrun.indexesSharedByBlock() || overrun.isCheckedForTooMany(unrelated) ||
                overrun.lacksSide(scenario, question, unrelated);
  return isUnlikely || (!isForSomeBlocks && overrun.isTooFarByConstants()) ? Excuse::Unlikely
                                                                           : Excuse::Likely;
}

} // namespace dcu
