// Execution of loops. A short loop with constant bounds is unrolled. Any other runs once, for an
// iteration `k`: regularly updated variables get their closed form in `k`, and whatever else the
// loop changes is unknown.

#include "analysis/frontend/evaluate/interpreter/Carried.h"
#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/interpreter/LoopSyntax.h"
#include "analysis/frontend/evaluate/source/Launching.h"

#include "llvm/Support/SaveAndRestore.h"

namespace dcu {

using Kind = Value::Kind;

class Interpreter::LoopRunner {
public:
  LoopRunner(Interpreter &interpreter, const LoopShape &shape)
      : interpreter(interpreter), machine(interpreter.machine), effects(interpreter.effects),
        state(interpreter.state), frame(*interpreter.frame), shape(shape), entryPath(state.path),
        jumpsBefore(machine.jumps) {}

  void run() {
    const llvm::SaveAndRestore inLoop(frame.breaks, &exits);
    if (!unroll() && !runForAnyIteration(/*mayDecline=*/!shape.label)) {
      runTrip(shape.testsAfterBody ? Expr(1) : test());
      if (shape.testsAfterBody && !state.isDead())
        leaveUnless(test());
      if (!state.isDead())
        runForAnyIteration(/*mayDecline=*/false);
    }
    for (const State &exit : llvm::reverse(exits)) {
      State joined = exit;
      joined.join(state);
      state = std::move(joined);
    }
    forgetJumps(exits.size());
    if (machine.jumps == jumpsBefore && !state.isDead())
      state.path = entryPath;
  }

private:
  struct Induction {
    const clang::VarDecl *variable;
    const Location *location;
    Value start;
    /// The update's amount before the first iteration.
    Value firstAmount;
    const LoopShape::Update *update = nullptr;
  };

  Interval rangeOf(const clang::VarDecl &variable) const {
    const clang::QualType type = variable.getType().getNonReferenceType();
    if (!isInteger(type))
      return {};
    return machine.onDevice ? valuesOf(interpreter.context, type)
                            : Interval{type->isUnsignedIntegerType() ? 0 : -Interval::Infinity};
  }

  void forgetJumps(size_t count) {
    machine.jumps -= count;
    frame.ownJumps -= count;
  }

  Expr test() {
    interpreter.execute(shape.conditionVariable);
    if (shape.condition)
      return interpreter.conditionOf(shape.condition);
    return shape.elementVariable ? truthOf(makeUnknown(widening.origin, {machine.anyThread}))
                                 : Expr(1);
  }

  void runBody() {
    const size_t stackSize = state.stackSize();
    const Expr path = state.path;
    const size_t declared = frame.declared.size();
    const unsigned jumps = machine.jumps;
    std::vector<State> continues;
    const llvm::SaveAndRestore inBody(frame.continues, &continues);
    const llvm::SaveAndRestore<const clang::Stmt *> unbraced(frame.statement, nullptr);
    interpreter.execute(shape.elementVariable);
    interpreter.execute(shape.body);
    if (shape.label) {
      if (!state.isDead())
        interpreter.jumpTo(&exits);
      continues = std::exchange(frame.gotos[shape.label], {});
    }
    for (const State &continuing : continues)
      state.join(continuing);
    forgetJumps(continues.size());
    if (machine.jumps == jumps && !state.isDead())
      state.path = path;
    interpreter.endScope(declared);
    interpreter.execute(shape.increment);
    state.popTo(stackSize);
  }

  /// Runs `probe` and undoes all that it did.
  void dryRun(llvm::function_ref<void()> probe) {
    const llvm::SaveAndRestore keptState(state);
    const Checkpoint checkpoint = effects.checkpoint();
    probe();
    effects.rollBack(checkpoint);
  }

  /// The trips that the regular updates alone would give, if they are few.
  std::optional<unsigned> constantTrips(bool isOverTable) {
    const bool doubles = llvm::any_of(shape.assigned, [](const auto &assigned) {
      return assigned.second && assigned.second->isGeometric() &&
             isInteger(assigned.first->getType());
    });
    const Limit plain = machine.onDevice ? Limit::UnrolledTrips : Limit::UnrolledHostTrips;
    const Limit straight = isOverTable ? Limit::UnrolledTableTrips : plain;
    const unsigned limit = std::min(Budget::of(doubles ? Limit::UnrolledDoublings : straight),
                                    Budget::of(Limit::UnrolledCopies) / interpreter.unrolling);
    std::optional<unsigned> trips;
    dryRun([&] {
      for (unsigned trip = 0; trip <= std::max(limit, 1U); ++trip) {
        const Expr condition = shape.testsAfterBody && trip == 0 ? Expr(1) : test();
        if (condition.is(0) || (!condition.is(1) && !(doubles && onlyCounts()))) {
          trips = condition.is(0) ? std::optional(trip) : std::nullopt;
          return;
        }
        // An iterator is advanced by a call, which no shape shows.
        if (shape.elementVariable &&
            llvm::isa_and_present<clang::CXXOperatorCallExpr>(shape.increment))
          interpreter.execute(shape.increment);
        for (const auto &[variable, update] : shape.assigned) {
          const Value address = frame.variables.lookup(variable);
          if (update && address.is(Kind::Address) && isSimple(update->amount) &&
              !isInCondition(update->whole))
            interpreter.execute(update->whole);
          else if (!update || !isInCondition(update->whole))
            interpreter.memory.forget(address, widening.origin);
        }
      }
    });
    return trips;
  }

  /// A host loop such as `while (threads < n && threads < 1024) threads *= 2`.
  bool onlyCounts() const {
    return !machine.onDevice && shape.assigned.size() == 1 && !hasCall(shape.body) &&
           !hasCall(shape.condition);
  }

  bool isInCondition(const clang::Expr *update) const {
    return shape.condition && contains(shape.condition, update);
  }

  /// Whether `node` can be evaluated outside the body: it changes nothing, and uses no variable
  /// that the body declares.
  bool isSimple(const clang::Stmt *node) const {
    if (!node)
      return true;
    if (const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(node)) {
      const auto *variable = llvm::dyn_cast<clang::VarDecl>(reference->getDecl());
      return !variable || !variable->isLocalVarDecl() || frame.variables.contains(variable) ||
             variable->isUsableInConstantExpressions(interpreter.context);
    }
    const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(node);
    const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(node);
    if ((unary && unary->isIncrementDecrementOp()) || (binary && binary->isAssignmentOp()))
      return false;
    return llvm::all_of(node->children(),
                        [&](const clang::Stmt *child) { return isSimple(child); });
  }

  /// Returns whether the loop has ended.
  bool unroll() {
    const bool isOverTable = fillsTable(shape, machine.onDevice) ||
                             (!machine.onDevice && walksTable(shape, machine.index));
    // Once many steps are spent, the rest go further on loops that run once.
    const std::optional<unsigned> trips =
        machine.isLate() && !isOverTable ? std::nullopt : constantTrips(isOverTable);
    if (!trips)
      return false;
    const llvm::SaveAndRestore copies(interpreter.unrolling,
                                      interpreter.unrolling * std::max(*trips, 1U));
    for (unsigned trip = 0; !state.isDead() && !machine.ranOutOfSteps(); ++trip) {
      const Expr condition = shape.testsAfterBody && trip == 0 ? Expr(1) : test();
      if (condition.is(0))
        return true;
      // The body changed the bound in a way that its syntax did not show.
      if ((!condition.is(1) && !onlyCounts()) || trip == *trips)
        return false;
      runTrip(condition);
    }
    return true;
  }

  void leaveUnless(Expr condition) {
    if (condition.is(1))
      return;
    exits.push_back(state);
    exits.back().path = state.path && !condition;
    state.path = state.path && condition;
    machine.countJump(/*forGood=*/false);
  }

  void runTrip(Expr condition) {
    leaveUnless(condition);
    runBody();
  }

  Value amountOf(const LoopShape::Update &update) {
    Value amount = update.amount ? Value{} : Value::integer(1);
    if (update.amount && isSimple(update.amount))
      dryRun([&] { amount = interpreter.evaluate(update.amount); });
    return amount;
  }

  /// The value after `counter` updates, if the update is the same in every iteration.
  std::optional<Value> closedForm(const Induction &induction, const LoopShape::Update &update) {
    const Value amount = amountOf(update);
    const auto isNew = [&](Expr symbol) { return symbol.id() >= widening.firstNewId; };
    if (!amount.is(Kind::Integer) ||
        llvm::any_of(symbolsIn(amount.number, trait::Unreadable), isNew) ||
        (!machine.onDevice && amount.number != induction.firstAmount.number))
      return std::nullopt;
    const Value &start = induction.start;
    Value value = Value::integer(amount.number * counter * (update.op == clang::BO_Sub ? -1 : 1));
    if (const clang::QualType type = induction.variable->getType();
        !update.isGeometric() && (start.is(Kind::Pointer) || start.is(Kind::Address)))
      return interpreter.memory.advance(
          start, value, isInteger(type) ? machine.index.context().CharTy : elementTypeOf(type));
    if (!start.is(Kind::Integer))
      return std::nullopt;
    value.marks = jointMarks(start.marks, amount.marks);
    if (!update.isGeometric()) {
      value.number = start.number + value.number;
      return value;
    }
    int64_t bits = amount.number.constant().value_or(0);
    if (!clang::BinaryOperator::isShiftOp(update.op))
      bits = llvm::isPowerOf2_64(bits) ? llvm::Log2_64(bits) : 0;
    if (bits <= 0)
      return std::nullopt;
    const bool grows = update.op == clang::BO_Mul || update.op == clang::BO_Shl;
    value.number = grows ? start.number << counter * bits : start.number >> counter * bits;
    withinWidth = withinWidth && counter * bits < std::numeric_limits<int32_t>::digits;
    return value;
  }

  /// Turns the state before the loop into that at the top of iteration `counter`.
  void generalize() {
    std::vector<Induction> candidates;
    for (const auto &[variable, update] : shape.assigned)
      if (const Value address = frame.variables.lookup(variable);
          update && address.is(Kind::Address) && !address.location->parent)
        candidates.push_back({variable, address.location, state.cell(address.location->cell),
                              machine.onDevice ? Value{} : amountOf(*update), &*update});
    for (const auto &[variable, update] : shape.assigned) {
      const Value address = frame.variables.lookup(variable);
      if (!address.is(Kind::Address) || address.location->parent)
        continue;
      const Value start = state.cell(address.location->cell);
      // What an iteration does not set is still what an earlier one left.
      if (start.is(Kind::Undefined) &&
          (machine.onDevice
               ? !variable->getType()->isFloatingType()
               : isInteger(variable->getType()) && mayLaunch(machine.index, shape.body)))
        state.setCell(address.location->cell, widening.unknownLike(start));
      // Pointers that are swapped keep their offsets, which widening finds out.
      if (!start.is(Kind::Undefined) && !start.is(Kind::Record) &&
          (update || !start.is(Kind::Pointer)))
        state.setCell(address.location->cell, widening.unknownLike(start, rangeOf(*variable)));
    }
    std::vector<Value> forms;
    for (const Induction &induction : candidates) {
      if (induction.start.derivation)
        effects.noteLoopStart(*induction.start.derivation);
      if (const std::optional<Value> form = closedForm(induction, *induction.update)) {
        forms.push_back(*form);
        inductions.push_back(induction);
      }
    }
    for (const auto &[induction, form] : llvm::zip(inductions, forms)) {
      state.setCell(induction.location->cell, form);
      inductionCells.push_back(induction.location->cell);
    }
  }

  /// Whether the iteration did no more to the variable than its update. A helper that is given it
  /// by reference may have, or may have changed the amount.
  bool hasKeptItsForm(const Induction &induction, const State &head) {
    const int cell = induction.location->cell;
    const auto positionOf = [](const Value &value) {
      return value.is(Kind::Address) ? value.location->key.index : value.number;
    };
    Expr next = positionOf(state.cell(cell));
    if (!next.exists() || state.cell(cell).buffer != head.cell(cell).buffer)
      return false;
    // Whether the loop's own counter fits a narrow type is asked where it is used.
    if (const Symbol *cut = next.symbol();
        cut && cut->origin && cut->origin->reason == Reason::Wraps && cut->sources.size() == 1 &&
        names(shape.condition, induction.variable))
      next = cut->sources.front();
    const Expr now = positionOf(head.cell(cell));
    if (!now.exists() || !induction.update->isGeometric())
      return now.exists() && next == Substitution(counter, counter + 1)(now);
    Expr expected;
    dryRun([&] {
      state.setCell(cell, head.cell(cell));
      interpreter.execute(induction.update->whole);
      expected = state.cell(cell).number;
    });
    return next == expected;
  }

  /// Returns whether a variable turned out not to have its closed form.
  bool dropBrokenForms(State &head) {
    return std::erase_if(inductions, [&](const Induction &induction) {
      if (hasKeptItsForm(induction, head))
        return false;
      llvm::erase(inductionCells, induction.location->cell);
      head.setCell(induction.location->cell,
                   widening.unknownLike(induction.start, rangeOf(*induction.variable)));
      return true;
    });
  }

  /// The host's loops matter only for their launches, and may be long.
  bool isWorthAnotherRound(unsigned steps) const {
    constexpr unsigned MostHostSteps = 4000;
    return machine.onDevice || (steps <= MostHostSteps && mayLaunch(machine.index, shape.body));
  }

  /// Once `head` covers every iteration, one iteration shows how its unknowns move, however the
  /// source spells that. Returns whether any got a formula, or a narrower range than its type's.
  bool findFormulas(const State &entry, State &head) {
    const std::vector<Carried> carried = carriedBetween(entry, head, state, widening);
    bool found = false;
    for (const auto [one, formula] : llvm::zip(carried, formulasFor(carried, counter))) {
      if (!formula.exists())
        continue;
      Value value = one.head;
      value.number = formula;
      head.write(interpreter.context, *one.location, value);
      inductionCells.push_back(one.location->cell);
      found = true;
    }
    return narrowRanges(carried, state.path, widening, head) || found;
  }

  /// Whether the checks would see much more of the first iteration than of any.
  bool hidesFirstRound(const LoopStarts &starts, const Checkpoint &checkpoint) const {
    ExprSet carried;
    for (const auto &[unknown, start] : starts)
      if (!start.has(trait::Unreadable))
        carried.insert(unknown);
    return !carried.empty() && !machine.isLate() &&
           effects.isHiddenSince(checkpoint, [&](Expr value) {
             return llvm::any_of(carried, [&](Expr unknown) { return mentions(value, unknown); });
           });
  }

  /// Returns false, with nothing run, if it `mayDecline` and the first iteration should run by
  /// itself: it allocates what the later ones find, or it alone can be read.
  bool runForAnyIteration(bool mayDecline) {
    const llvm::SaveAndRestore open(machine.openLoops, machine.openLoops + 1);
    counter = makeSymbol(
        {.kind = machine.onDevice ? Symbol::Kind::DeviceCounter : Symbol::Kind::HostCounter,
         .range = {0, machine.onDevice ? LargestInput : LargestWideInput}});
    widening.firstNewId = counter.id();
    const State entry = state;
    const size_t earlierExits = exits.size();
    const size_t earlierReturns = frame.returns.size();
    const unsigned earlierJumps = machine.jumps;
    const unsigned earlierOwnJumps = frame.ownJumps;
    generalize();
    const Checkpoint checkpoint = effects.checkpoint();

    State head = state;
    State finished = state;
    Expr condition;
    bool mayFindFormulas = !machine.isLate();
    const unsigned earlierSteps = machine.steps;
    const unsigned earlierNullTests = machine.nullTests;
    const auto startAgainFrom = [&](const State &start) {
      effects.rollBack(checkpoint);
      exits.erase(exits.begin() + earlierExits, exits.end());
      frame.returns.erase(frame.returns.begin() + earlierReturns, frame.returns.end());
      machine.jumps = earlierJumps;
      frame.ownJumps = earlierOwnJumps;
      state = start;
    };
    const auto decline = [&] {
      startAgainFrom(entry);
      inductions.clear();
      inductionCells.clear();
      withinWidth = 1;
      return false;
    };
    bool mayAllocateFirst = mayDecline && !machine.onDevice && !shape.testsAfterBody;
    for (unsigned round = 1;;) {
      effects.noteLoopHead();
      roundStart = Arena::now();
      condition = runIteration(finished);
      if (state.isDead())
        break;
      if (std::exchange(mayAllocateFirst, false) && machine.nullTests != earlierNullTests &&
          isAllocatedBetween(interpreter.context, entry, state, roundStart))
        return decline();
      const bool isWidened =
          widenHead(entry, head, /*givesUp=*/round > Budget::of(Limit::WideningRounds) / 2);
      if (dropBrokenForms(head) || isWidened) {
        // The last round took for fixed something that the loop changes.
        if (const Origin *over = Budget::check(Limit::WideningRounds, ++round)) {
          machine.skip(over);
          break;
        }
      } else if (!std::exchange(mayFindFormulas, false) ||
                 !isWorthAnotherRound(machine.steps - earlierSteps) || !findFormulas(entry, head)) {
        break;
      }
      startAgainFrom(head);
    }
    const LoopStarts starts = startsOf(entry, head, counter);
    if (mayDecline && hidesFirstRound(starts, checkpoint))
      return decline();
    const bool onlyByCondition =
        machine.jumps == earlierJumps && !shape.testsAfterBody && !state.isDead();
    if (!onlyByCondition || testHasEffects) {
      // An iteration runs only if the one before it came to its end.
      const Expr repeated = monotonic(assuming(entry.path, state.path), counter);
      effects.restrictSince(checkpoint,
                            equal(counter, 0) || inPreviousIteration(repeated, counter));
    }
    // A limit that falls in the loop may end it with the counter far past the limit.
    const bool isCounted = onlyByCondition && (!machine.onDevice || isFixedBy(condition, counter));
    widening.trips = isCounted ? tripCount(condition, counter) : std::nullopt;
    effects.noteLoop(counter, widening.trips.value_or(Expr()), starts, checkpoint);
    widening.hasRunTimeBound =
        condition.has(trait::Input) && !testsDivisibility(condition, trait::Unknown);
    widening.isDrivenByData =
        !machine.onDevice && !condition.has(trait::HostCounter | trait::Unreadable) &&
        llvm::all_of(inputsIn(condition), [](Expr input) { return input.range().high == 1; }) &&
        !condition.isConstant();
    carryOver(entry, head, finished);
    if (!machine.onDevice && !state.isDead() && !finished.isDead())
      narrowRanges(carriedBetween(entry, head, state, widening), assuming(entry.path, state.path),
                   widening, finished);
    for (size_t exit = earlierExits; exit < exits.size(); ++exit)
      finished.join(exits[exit]);
    forgetJumps(exits.size() - earlierExits);
    exits.erase(exits.begin() + earlierExits, exits.end());
    if (assuming(entry.path, state.path).has(trait::Thread))
      partThreads(entry, finished);
    finish(entry, std::move(finished), condition, earlierReturns,
           frame.ownJumps != earlierOwnJumps);
    return true;
  }

  Expr tripsMade(Expr condition) const {
    if (widening.trips)
      return *widening.trips;
    if (widening.isDrivenByData)
      return makeInput({});
    const Expr any = makeUnknown(widening.origin, {condition}, {0, LargestInput});
    const std::optional<Expr> most = tripLimit(condition);
    return most ? minimum(any, *most) : any;
  }

  std::optional<Expr> tripLimit(Expr condition) const {
    return machine.onDevice && !shape.testsAfterBody ? mostTrips(condition, counter) : std::nullopt;
  }

  /// Leaves the state at the end of the iteration, and `finished` where the test fails.
  Expr runIteration(State &finished) {
    ++machine.work;
    if (shape.testsAfterBody)
      runBody();
    const Checkpoint beforeTest = effects.checkpoint();
    const Expr raw = state.isDead() ? Expr(0) : test();
    testHasEffects = effects.checkpoint() != beforeTest;
    Expr condition = monotonic(raw, counter);
    finished = state;
    finished.path = state.path && !raw;
    // A condition such as `i >= low && i < high` can fail at first and hold later.
    const Expr atStart = shape.testsAfterBody || condition.has(trait::Unreadable)
                             ? Expr(1)
                             : Substitution(counter, 0)(condition);
    const bool isImplied = tripCount(condition, counter).has_value();
    state.path = state.path && condition && (isImplied ? Expr(1) : atStart) && withinWidth;
    if (!shape.testsAfterBody)
      runBody();
    return condition;
  }

  /// Returns whether the iteration changed something that `head` held fixed. If it `givesUp`,
  /// nothing more is known of that.
  bool widenHead(const State &entry, State &head, bool givesUp) {
    bool widened = false;
    for (const int cell : head.cellsChangedIn(state)) {
      if (llvm::is_contained(inductionCells, cell))
        continue;
      std::optional<Value> wider = widening.widen(head.cell(cell), state.cell(cell));
      if (!wider)
        wider = widening.asInput(entry.cell(cell), head.cell(cell), state.cell(cell));
      if (wider) {
        head.setCell(cell, givesUp ? Value::opaque(widening.origin, machine.anyThread) : *wider);
        // What this iteration allocated is not there for the next, unless a pointer says so.
        const Buffer *buffer = machine.bufferInCell.lookup(cell);
        widened |= !buffer || Arena::ageOf(buffer) < roundStart;
      }
    }
    return widened;
  }

  void carryOver(const State &entry, const State &head, State &finished) const {
    if (state.isDead() || finished.isDead())
      return;
    for (const int cell : head.cellsChangedIn(state)) {
      const Value &last = shape.testsAfterBody ? state.cell(cell) : head.cell(cell);
      if (llvm::is_contained(inductionCells, cell) || !isSame(last, finished.cell(cell)))
        continue;
      const Value after = widening.afterLoop(entry.cell(cell), head.cell(cell), state.cell(cell));
      if (!shape.testsAfterBody || (after.is(Kind::Integer) && !isSame(after, head.cell(cell)) &&
                                    !after.number.has(trait::Unknown)))
        finished.setCell(cell, after);
    }
  }

  /// Threads that leave in different iterations no longer agree on what the loop changed.
  void partThreads(const State &entry, State &leaving) const {
    for (const int cell : entry.cellsChangedIn(leaving)) {
      Substitution parted;
      Value value = leaving.cell(cell);
      if (!value.is(Kind::Integer))
        continue;
      for (const Expr unknown : symbolsIn(value.number, trait::Unknown))
        if (unknown.id() >= widening.firstNewId && !unknown.has(trait::Thread))
          parted.bind(unknown, makeUnknown(unknown.symbol()->origin, {unknown, machine.anyThread},
                                           unknown.range()));
      value.number = parted(value.number);
      leaving.setCell(cell, value);
    }
  }

  /// Takes the counter out of all that outlives the loop.
  void finish(const State &entry, State finished, Expr condition, size_t earlierReturns,
              bool mayJumpOut) {
    const auto close = [&](State &leaving, Substitution &last) {
      for (const int cell : entry.cellsChangedIn(leaving))
        leaving.setCell(cell, mapNumbers(leaving.cell(cell), [&](Expr e) { return last(e); }));
    };
    Expr anyTrip = makeUnknown(widening.origin, {machine.anyThread}, {0, LargestInput});
    if (const std::optional<Expr> most = mayJumpOut ? tripLimit(condition) : std::nullopt)
      anyTrip = minimum(anyTrip, maximum(*most - 1, 0));
    const Expr ranToEnd =
        mayJumpOut ? interpreter.side.settle(
                         truthOf(makeUnknown(widening.origin, {machine.anyThread}, {0, 1})))
                   : 1;
    Substitution atSomeTrip(counter, anyTrip);
    for (Exit &exit : llvm::drop_begin(frame.returns, earlierReturns)) {
      close(exit.state, atSomeTrip);
      exit.result = mapNumbers(exit.result, [&](Expr number) { return atSomeTrip(number); });
      exit.state.path = atSomeTrip(exit.state.path) && !ranToEnd;
    }
    Substitution atEnd(counter, tripsMade(condition));
    close(finished, atEnd);
    if (!finished.isDead())
      finished.path = entry.path && ranToEnd;
    finished.popTo(entry.stackSize());
    state = std::move(finished);
  }

  Interpreter &interpreter;
  Machine &machine;
  Effects &effects;
  State &state;
  Frame &frame;
  const LoopShape &shape;
  const Expr entryPath;
  const unsigned jumpsBefore;
  std::vector<State> exits;
  Expr counter;
  int64_t roundStart = 0;
  /// Keeps doubling variables inside 32 bits.
  Expr withinWidth = 1;
  bool testHasEffects = false;
  Widening widening{interpreter.context, originHere(Reason::LoopCarried), machine.anyThread,
                    machine.anyBlock};
  std::vector<Induction> inductions;
  /// Of the `inductions`, and of the variables for which a formula was found.
  llvm::SmallVector<int, 4> inductionCells;
};

bool Interpreter::executeGotoLoop(llvm::ArrayRef<clang::Stmt *> rest) {
  const auto *start = llvm::dyn_cast<clang::LabelStmt>(rest.front());
  if (!start)
    return false;
  const auto [known, isNew] = loopShapes.try_emplace(start);
  if (const std::optional<LoopShape> found = isNew ? shapeOfGotoLoop(context, rest) : std::nullopt)
    known->second = Arena::keep(*found);
  const LoopShape *shape = known->second;
  if (!shape)
    return false;
  arriveAt(*start);
  if (!state.isDead())
    LoopRunner(*this, *shape).run();
  return true;
}

void Interpreter::executeLoop(const clang::Stmt &loop) {
  const LoopShape *&known = loopShapes[&loop];
  if (!known)
    known = Arena::keep(shapeOf(loop));
  const LoopShape &shape = *known;
  const size_t stackSize = state.stackSize();
  const size_t declared = frame->declared.size();
  for (const clang::Stmt *step : shape.setUp)
    execute(step);
  if (!state.isDead())
    LoopRunner(*this, shape).run();
  endScope(declared);
  state.popTo(stackSize);
}

} // namespace dcu
