#include "analysis/obligations/witness/StatedBound.h"

#include "analysis/model/Arena.h"
#include "analysis/obligations/witness/TestedAccess.h"

#include "llvm/ADT/SetOperations.h"

namespace dcu {
namespace {

/// `last - first`.
bool isSpan(Expr size) {
  const llvm::SmallVector<Term, 8> terms = monomialsOf(size);
  return terms.size() == 2 && terms[0].coefficient * terms[1].coefficient == -1 &&
         llvm::all_of(terms, [](Term term) { return term.atom.symbol(); });
}

/// `4 * rows * columns`.
bool isMultipleOfSize(Expr size) {
  const llvm::SmallVector<Term, 8> terms = monomialsOf(size);
  return terms.size() == 1 && terms.front().coefficient > 0 && isPlainSize(terms.front().atom);
}

bool isStepBack(Term term) { return term.coefficient < 0 && !term.atom.has(trait::Varying); }

class StatedBoundCheck : public TestedAccess {
public:
  using TestedAccess::TestedAccess;

  std::optional<Overrun> find() {
    for (const BoundTest *test : view.sizeTests()) {
      const Traits lacking = test->position.traits() & trait::Varying & ~access.offset.traits();
      if ((lacking & trait::Position) != 0 || !(test->isOfArgument || test->end.has(trait::Loaded)))
        continue;
      std::optional<Overrun> overrun;
      if (lacking != 0)
        overrun = beforeLoop(*test);
      else if (!isUnder(access, *test))
        overrun = isUnderEither(*test) ? pastTest(*test) : beforeTest(*test);
      else if (test->isInclusive)
        overrun = atCount(*test);
      else if (llvm::any_of(monomialsOf(offset()), isStepBack))
        overrun = beforeStart(*test);
      if (overrun)
        return overrun;
    }
    return std::nullopt;
  }

  std::optional<Overrun> findAtCount() {
    for (const BoundTest *test : view.sizeTests())
      if (std::optional<Overrun> overrun =
              test->isInclusive && test->isOfArgument && isUnder(access, *test) ? atCount(*test)
                                                                                : std::nullopt)
        return overrun;
    return std::nullopt;
  }

private:
  /// Empty unless the access is at `position` itself, of its row or its column.
  std::optional<Layout> layoutAt(Expr position) {
    const std::optional<Layout> layout =
        isPlainPosition(position) ? layoutOf(offset(), position) : std::nullopt;
    const auto isAdded = [](Term term) { return term.coefficient >= 0; };
    return layout && llvm::all_of(monomialsOf(layout->rest), isAdded) ? layout : std::nullopt;
  }

  /// The same for a flat index that the test or the address takes apart, as into rows and columns.
  bool follows(Expr position) {
    if (layoutAt(position))
      return true;
    if (position.op() == Op::Divide)
      return !position.operand(1).has(trait::Varying) && layoutAt(position.operand(0));
    return isPlainPosition(position) && position.has(trait::Thread) &&
           offset().constantPart() >= 0 && llvm::any_of(termsOf(offset()), [&](Term term) {
             return term.coefficient > 0 && llvm::any_of(factorsOf(term.atom), [&](Expr factor) {
                      while (factor.op() == Op::Divide && factor.operand(0) != position)
                        factor = factor.operand(0);
                      return factor.op() == Op::Divide;
                    });
           });
  }

  /// Whether the launch or the kernel shows that `size + 1` positions are meant.
  bool isLastPosition(const BoundTest &test, Expr size) const {
    for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block)) {
      const auto isInSide = [&](Expr input) {
        return llvm::any_of(choicesOf(side.value),
                            [&](Expr choice) { return mentions(choice, input); });
      };
      if (isUnreadSide(side) || !size.has(trait::Input) || !llvm::all_of(inputsIn(size), isInSide))
        continue;
      // `n / b + 1` is as often written for `n` as for one more.
      const auto roundsSizeUp = [&](const Derivation &step) {
        return step.isDivision() && llvm::is_contained({size, size - 1}, roundingOf(step).extent);
      };
      const bool isCapOfSize =
          side.value.op() == Op::Min && llvm::is_contained(side.value.operands(), size);
      if (side.value != size && !isCapOfSize && !anyStep(side.derivation, roundsSizeUp))
        return true;
    }
    const auto tellsLastApart = [&](const BoundTest *other) {
      return other != &test &&
             (other->position == test.position ? (other->end - size).isConstant()
                                               : other->end == test.end && !other->isInclusive);
    };
    const Expr isLast = equal(test.position, size);
    return llvm::any_of(view.sizeTests(), tellsLastApart) ||
           llvm::any_of(run.accesses, [&](const Access &other) {
             return hasLongerRows(other.offset, size) ||
                    anyIn(other.guard, trait::Position,
                          [&](Expr part) { return part == isLast || part == !isLast; });
           });
  }

  /// A block copies that many integers to shared memory, as it does with a table of offsets.
  bool stagesIntegers(Expr count) const {
    return llvm::any_of(view.sizeTests(), [&](const BoundTest *test) {
      return test->end == count && !test->position.has(trait::Block) &&
             llvm::any_of(run.accesses, [&](const Access &copy) {
               const Symbol *value = copy.value.exists() ? copy.value.symbol() : nullptr;
               return value && value->kind == Symbol::Kind::Loaded && !value->name.empty() &&
                      copy.buffer->isShared() && isUnder(copy, *test);
             });
    });
  }

  /// The grid has no thread for position `size` where that is round, so it is a count.
  bool isCountOfGrid(Expr size) const {
    return llvm::any_of(launch.grid, [&](const Quantity &side) {
      return llvm::any_of(roundingsIn(side.derivation), [&](const Rounding &rounding) {
        return rounding.direction == Rounding::Direction::Down
                   ? rounding.extent == size - 1
                   : rounding.extent == size &&
                         rounding.division->value == (size + rounding.piece - 1) / rounding.piece;
      });
    });
  }

  /// The buffer is also used at the positions that fail `test`, so that only parts the data.
  bool isUsedPast(const BoundTest &test) const {
    return llvm::any_of(run.accesses, [&](const Access &other) {
      return other.buffer == access.buffer &&
             llvm::is_contained(conjunctsOf(other.guard), test.position >= test.end) &&
             layoutOf(other.offset, test.position);
    });
  }

  std::optional<Overrun> atCount(const BoundTest &test) {
    const Expr size = test.end - 1;
    // A table of offsets has an entry for the end too.
    const bool writesOffsets = access.value.exists() && access.value.has(trait::Position) &&
                               !access.value.has(trait::Unreadable);
    if (writesOffsets || (access.buffer->askedBytes.exists() && !access.buffer->isTensor) ||
        !(isPlainSize(size) || isMultipleOfSize(size) || isSpan(size) || isCountOfGrid(size)) ||
        !test.position.has(trait::Block | trait::DeviceCounter) || !follows(test.position) ||
        isLastPosition(test, size) || stagesIntegers(test.end) || isUsedPast(test))
      return std::nullopt;
    // Positions that count from 1 end at the count.
    const ExprSet own = symbolsIn(test.position, trait::Varying);
    const Expr first = equal(test.position, 0);
    const bool countsFromOne = llvm::any_of(conjunctsOf(access.guard), [&](Expr part) {
      return !part.has(trait::Unreadable) && part.has(trait::Varying) &&
             llvm::set_is_subset(symbolsIn(part, trait::Varying), own) &&
             !view.scenarios().empty() &&
             solver.solve(view.scenarios().front()(part && first)).isImpossible();
    });
    return countsFromOne ? std::nullopt
                         : overrunWhere(test, equal(test.position, size), test.position, size);
  }

  std::optional<Overrun> pastTest(const BoundTest &test) {
    return layoutAt(test.position)
               ? overrunWhere(test, equal(test.position, test.end), test.position, test.end)
               : std::nullopt;
  }

  /// The guard asks for `test` or for that of another axis, where the address needs both.
  bool isUnderEither(const BoundTest &test) const {
    if (!test.position.has(trait::Block) || test.isInclusive ||
        !access.offset.has(trait::Block & ~test.position.traits()))
      return false;
    const llvm::SmallVector<Expr, 8> parts = conjunctsOf(access.guard);
    return llvm::any_of(parts, [&](Expr part) {
      return part.op() == Op::Or && llvm::is_contained(part.operands(), test.position < test.end) &&
             llvm::all_of(part.operands(), [&](Expr way) {
               return llvm::any_of(view.sizeTests(), [&](const BoundTest *other) {
                 return way == (other->position < other->end) && !other->isInclusive &&
                        other->end.constantPart() == 0 && other->position.has(trait::Block) &&
                        (other == &test ||
                         !other->position.has(test.position.traits() & trait::Block));
               });
             });
    });
  }

  /// The kernel has no result for the positions that fail `test`, so no array is padded for them.
  bool isForResults(const BoundTest &test) const {
    const auto isInGlobalMemory = [](const Access &other) {
      return !other.buffer->isDeclaredArray() && !other.buffer->isShared();
    };
    const auto storesAtPosition = [&](const Access &other) {
      return other.isWrite && !other.isAtomic && isInGlobalMemory(other) &&
             other.offset.has(trait::Thread | trait::Unreadable);
    };
    const auto isTested = [&](const Access &other) { return isUnder(other, test); };
    // An access that was not resolved may be a store too, unless it is past the barrier at which
    // a reduction starts.
    if (llvm::any_of(run.unresolvedAccesses, [&](const UnresolvedAccess &other) {
          return !other.guard.has(trait::Thread) &&
                 (run.barriers.empty() || other.order < run.barriers.front().order);
        }))
      return false;
    const auto stores = llvm::make_filter_range(run.accesses, storesAtPosition);
    if (!stores.empty())
      return llvm::all_of(stores, isTested);
    // A reduction shows by what it reads which elements there are.
    return llvm::none_of(view.sizeTests(),
                         [&](const BoundTest *other) {
                           return other->position == test.position && other->end != test.end;
                         }) &&
           llvm::any_of(run.accesses, [&](const Access &other) {
             return isTested(other) && isInGlobalMemory(other);
           });
  }

  /// A read or an atomic update at positions for which the kernel has no result.
  std::optional<Overrun> beforeTest(const BoundTest &test) {
    const Traits told = test.position.has(trait::Block) && !access.guard.has(trait::Unreadable)
                            ? trait::Block
                            : trait::Position;
    if ((access.isWrite && !access.isAtomic) || test.isInclusive ||
        !test.position.has(trait::Thread) || !isPlainSize(test.end) ||
        anyLimits(access.guard, test.position.traits() & told) || !isForResults(test))
      return std::nullopt;
    const std::optional<Overrun> overrun = pastTest(test);
    return asUnguarded(overrun ? overrun : farPastTest(test));
  }

  /// The first threads of a block fetch the border of its tile, further on than any padding goes.
  std::optional<Overrun> farPastTest(const BoundTest &test) {
    const std::optional<Layout> layout = layoutAt(test.position);
    const Expr reach = test.position + launch.block[0].value;
    return layout && test.position.has(trait::thread(0)) && layout->shift() == launch.block[0].value
               ? overrunWhere(test, reach > test.end + launch.block[0].value / 16, reach, test.end)
               : std::nullopt;
  }

  /// The first round of a loop over a row is taken out of it, and has lost the loop's test.
  std::optional<Overrun> beforeLoop(const BoundTest &test) {
    const ExprSet counters = symbolsIn(test.position, trait::DeviceCounter);
    if (counters.size() != 1 || view.isStandIn() || access.order > test.order || test.isInclusive ||
        !test.position.has(trait::Thread) || !isPlainSize(test.end) ||
        anyLimits(access.guard, test.position.traits() & trait::Position))
      return std::nullopt;
    // The loop starts with the second round, or does the first again.
    for (const int64_t round : {-1, 0}) {
      Substitution inRound(counters.front(), round);
      if (llvm::none_of(run.accesses, [&](const Access &later) {
            return later.buffer == access.buffer && isUnder(later, test) &&
                   inRound(later.offset) == access.offset;
          }))
        continue;
      BoundTest first = test;
      first.position = inRound(test.position);
      return asUnguarded(pastTest(*Arena::keep(first)));
    }
    return std::nullopt;
  }

  std::optional<Overrun> beforeStart(const BoundTest &test) {
    const std::optional<Layout> layout =
        isPlainPosition(test.position) ? layoutOf(offset(), test.position) : std::nullopt;
    Expr back = layout ? layout->shift() * layout->bytes : 0;
    // A loop along the thread's row may take the step.
    if (layout && back.is(0) && layout->rest.has(trait::DeviceCounter))
      back = std::min<int64_t>(layout->rest.constantPart(), 0);
    if (back.is(0) || !isPlainPosition(layout->rest - back))
      return std::nullopt;
    // A pointer that is only ever used one element or one row back may well point that far in.
    if (llvm::none_of(run.accesses, [&](const Access &other) {
          return other.buffer == access.buffer && other.offset == offset() - back;
        }))
      return std::nullopt;
    return beforeBuffer(test);
  }
};

} // namespace

std::optional<Overrun> overrunPastStatedBound(Solver &solver, const LaunchView &view,
                                              const Access &access) {
  return StatedBoundCheck(solver, view, access).find();
}

std::optional<Overrun> overrunAtCount(Solver &solver, const LaunchView &view,
                                      const Access &access) {
  return StatedBoundCheck(solver, view, access).findAtCount();
}

} // namespace dcu
