#include "analysis/obligations/witness/LaunchView.h"

#include "analysis/obligations/witness/InputRoles.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace dcu {
namespace {

ExprSet inputsOf(const Launch &launch) {
  ExprSet inputs = inputsIn(launch.sharedBytes);
  for (unsigned axis = 0; axis < 3; ++axis) {
    inputs.set_union(inputsIn(launch.grid[axis].value));
    inputs.set_union(inputsIn(launch.block[axis].value));
  }
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer || argument.kind == Argument::Kind::Pointer)
      inputs.set_union(inputsIn(argument.number.value));
    if (argument.buffer && argument.buffer->bytes.exists())
      inputs.set_union(inputsIn(argument.buffer->bytes));
  });
  return inputs;
}

/// The sizes for which the host has one shape of launch or another.
ExprSet armsOf(const Launch &launch) {
  constexpr size_t MostArms = 4;
  ExprSet arms;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    for (Expr choice = side.value; choice.op() == Op::Select && arms.size() < MostArms;
         choice = choice.operand(choice.operand(1).op() == Op::Select ? 1 : 2))
      if (const Expr test = choice.operand(0);
          test.op() == Op::IsNegative && test.traits() == trait::Input)
        arms.insert_range(std::array{test, !test});
  return arms;
}

/// Where a count cannot be read, only its first index is sure to exist.
Expr isBelow(Expr index, Expr count) {
  return count.has(trait::Unreadable) ? equal(index, 0) : index < count;
}

/// The inputs that an unreadable value is computed from or must equal. One that is only compared
/// in size with such a value is still free to be odd, or not a multiple.
ExprSet inputsDoubtedBy(Expr condition) {
  ExprSet doubted;
  // A test that passes whenever some calls succeed says nothing about sizes.
  Substitution succeeding;
  for (const Expr input : symbolsIn(condition, trait::Input))
    if (input.range().high == 1 && !input.has(trait::Unreadable) && input.symbol()->name.empty())
      succeeding.bind(input, 1);
  if (condition.op() == Op::IsZero && succeeding(condition).is(1))
    return doubted;
  for (const Expr part : findIn(condition, trait::Unreadable, [](Expr expr) {
         return expr.symbol() || expr.op() == Op::IsZero || expr.op() == Op::Remainder;
       }))
    doubted.set_union(inputsIn(part));
  return doubted;
}

/// Those of `inputs` that are read from the same array as one of `tested`, in another loop.
ExprSet otherElementsOf(const ExprSet &tested, ExprSet inputs) {
  inputs.remove_if([&](Expr input) {
    const llvm::StringRef name = input.symbol()->name;
    return tested.contains(input) || !name.contains("[...]") ||
           llvm::none_of(tested, [&](Expr other) { return other.symbol()->name == name; });
  });
  return inputs;
}

Expr checksOfRoundness(const Launch &launch) {
  return allOf(llvm::filter_to_vector(conjunctsOf(launch.condition), mayDemandRoundness));
}

bool hasUnreadable(Expr expr, const ExprSet &free) {
  return free.empty() ? expr.has(trait::Unreadable)
                      : llvm::any_of(symbolsIn(expr, trait::Unreadable),
                                     [&](Expr symbol) { return !free.contains(symbol); });
}

bool hasReadablePosition(Expr expr) {
  return llvm::any_of(symbolsIn(expr, trait::Varying),
                      [](Expr symbol) { return !symbol.has(trait::Unreadable); });
}

/// A mask or a divisor in memory that takes the thread's index apart is a setting, such as the size
/// of a wave, and has one right value.
bool splitsThreadsByData(Expr test) {
  return anyIn(test, trait::Loaded, [](Expr part) {
    return (part.op() == Op::BitAnd || part.op() == Op::Divide || part.op() == Op::Remainder) &&
           part.has(trait::Thread) && llvm::any_of(part.operands(), [](Expr operand) {
             return operand.has(trait::Loaded) && !operand.has(trait::Varying);
           });
  });
}

/// If `test` is of data that is the same for a whole block, as a flag or the trips of a loop, what
/// is left of it for the least such data that passes. Else it does not exist.
Expr forSomeDataOfBlock(Expr test) {
  if (!test.has(trait::Varying) || !test.has(trait::Loaded) ||
      test.has(trait::Thread | trait::Unknown | trait::Input) || test.op() >= Op::And ||
      symbolsIn(test, trait::Loaded).size() != 1)
    return {};
  ExprSet positions = symbolsIn(test, trait::Varying);
  positions.remove_if([](Expr symbol) { return symbol.has(trait::Loaded); });
  if (positions.empty())
    return test.op() == Op::IsNegative ? Expr() : 1;
  const Expr counter = positions.front();
  const bool countsTrips = positions.size() == 1 && counter.has(trait::DeviceCounter) &&
                           test == (counter < symbolsIn(test, trait::Loaded).front());
  return countsTrips ? equal(counter, 0) : Expr();
}

/// `condition` with every comparison that cannot be read taken as false. Its parts are shared many
/// times over, so `known` keeps the answer for each.
Expr readablePart(Expr condition, const ExprSet &free, llvm::DenseMap<Expr, Expr> &known) {
  if (!condition.has(trait::Unreadable))
    return condition;
  if (const Expr answer = known.lookup(condition); answer.exists())
    return answer;
  if (condition.op() != Op::And && condition.op() != Op::Or)
    return known[condition] = hasUnreadable(condition, free) ? 0 : condition;
  llvm::SmallVector<Expr, 8> parts;
  for (const Expr operand : condition.operands())
    parts.push_back(readablePart(operand, free, known));
  return known[condition] = rebuild(condition.op(), parts);
}

} // namespace

std::optional<int64_t> Scenario::valueOf(Expr expr) const {
  return expr.has(trait::Unreadable) ? std::nullopt : valueAt(substitution(expr), {});
}

bool Scenario::dividesByZero(Expr expr) const {
  return anyIn(expr, trait::Input, [&](Expr part) {
    return (part.op() == Op::Divide || part.op() == Op::Remainder) &&
           substitution(part.operand(1)).is(0);
  });
}

Assignment Scenario::with(const Assignment &values) const {
  Assignment all = inputs;
  for (const auto &value : values)
    all.insert(value);
  return all;
}

HostCondition::HostCondition(Expr condition, ExprSet relevant) : inputs(std::move(relevant)) {
  std::vector<std::pair<Expr, ExprSet>> pending;
  llvm::DenseMap<Expr, Expr> ways;
  for (const Expr part : conjunctsOf(condition)) {
    if (part.isConstant()) {
      readable = part;
    } else if (part.has(trait::Unreadable)) {
      // A way past the check that can be read is open to any value of the other inputs.
      const Expr way = readablePart(part, {}, ways);
      for (const Expr input : inputsDoubtedBy(part))
        if (way.is(0) || mentions(way, input))
          doubted.insert(input);
    } else {
      pending.emplace_back(part, inputsIn(part));
    }
  }
  for (const auto &[part, tested] : pending)
    if (part.has(trait::HostCounter) && testsDivisibility(part, trait::Input))
      doubted.set_union(otherElementsOf(tested, inputs));
  doubted.remove_if([](Expr input) { return input.range().high == 1; });
  for (size_t before = 0; before != pending.size();) {
    before = pending.size();
    llvm::erase_if(pending, [&](const std::pair<Expr, ExprSet> &part) {
      if (llvm::none_of(part.second, [&](Expr input) { return inputs.contains(input); }))
        return false;
      readable = readable && part.first;
      inputs.set_union(part.second);
      return true;
    });
  }
}

bool HostCondition::doubts(Expr expr) const {
  return !doubted.empty() &&
         llvm::any_of(inputsIn(expr), [&](Expr input) { return doubted.contains(input); });
}

bool mayDemandRoundness(Expr fact) {
  return testsDivisibility(fact, trait::Unreadable | trait::Input) ||
         llvm::any_of(symbolsIn(fact, trait::Unreadable), [](Expr answer) {
           return answer.usualRange().high == 1 &&
                  llvm::any_of(answer.symbol()->sources, mayDemandRoundness);
         });
}

Expr isInSureRound(Expr reach, Expr happens) {
  constexpr int64_t SureRounds = 2;
  Expr isSure = 1;
  for (const Expr counter : symbolsIn(reach, trait::HostCounter))
    if (llvm::none_of(conjunctsOf(happens), [&](Expr test) {
          return test.op() == Op::IsNegative && mentions(test, counter);
        }))
      isSure = isSure && counter < SureRounds;
  return isSure;
}

LaunchView::LaunchView(const Launch &launch, const Target &target, Solver &solver)
    : launch(launch), solver(solver), host(launch.condition, inputsOf(launch)),
      onRoundness(launch.hasGuessedSizes ? checksOfRoundness(launch) : 1, {}) {
  const auto require = [&](Expr condition) {
    if (!condition.isConstant() && !condition.has(trait::Unreadable))
      problem.condition = problem.condition && condition;
  };
  problem.condition = host.readable;
  problem.wavefront = target.wavefront;
  constexpr unsigned NoAxis = 3;
  threadCondition = isThreadOfAnyBlock(NoAxis);
  Expr threads = launch.threadsPerBlock();
  require(threads <= int64_t{target.maxThreadsPerBlock});
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Expr side = launch.block[axis].value;
    const Expr blocks = launch.grid[axis].value;
    require(side >= 1);
    require(blocks >= 1);
    threads = threads * blocks;
    // Two sides that are both negative make no count of threads.
    walkDerivation(launch.grid[axis].derivation, [&](const Derivation &step) {
      if (step.kind == Derivation::Kind::Multiply && step.left && step.right &&
          step.left->value.usualRange().low < 0 && step.right->value.usualRange().low < 0)
        require(step.left->value >= 0 || step.right->value >= 0);
      return true;
    });
    for (const Expr choice : choicesOf(side))
      if (choice.symbol())
        problem.blockSides.insert(choice);
  }
  if (launch.sharedBytes.traits() == trait::Input)
    problem.fitsDevice = launch.sharedBytes <= target.sharedBytesPerBlock;
  problem.sizes.push_back(threads);
  problem.isMultiDimensional =
      llvm::count_if(launch.grid,
                     [](const Quantity &side) { return side.value.has(trait::Input); }) > 1 &&
      launch.site;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer)
      passed.set_union(inputsIn(argument.number.value));
    if (!argument.buffer || !argument.buffer->bytes.exists())
      return;
    const Expr bytes = argument.buffer->bytes;
    problem.sizes.push_back(bytes);
    if (bytes.usualRange().low < 0 && !bytes.has(trait::Unreadable))
      require(bytes >= 0);
  });
  // A cap on the block that the kernel is not told of is a setting too.
  for (const Quantity &side : launch.block)
    if (side.value.op() == Op::Min &&
        llvm::none_of(side.value.operands(), std::mem_fn(&Expr::isConstant)))
      for (const Expr cap : side.value.operands())
        if (cap.symbol() && !passed.contains(cap) &&
            llvm::none_of(launch.grid,
                          [&](const Quantity &blocks) { return mentions(blocks.value, cap); }))
          problem.blockSides.insert(cap);
  llvm::erase_if(problem.sizes, [](Expr size) { return size.has(trait::Unreadable); });

  llvm::SmallVector<Expr, 16> inputs(host.inputs.begin(), host.inputs.end());
  llvm::erase_if(inputs, [](Expr input) { return input.has(trait::HostCounter); });
  llvm::sort(inputs, isOlder);
  problem.inputs.insert_range(inputs);
}

llvm::ArrayRef<Scenario> LaunchView::scenarios() const {
  if (!chosen) {
    addInputRoles(launch, shapingInputs(), passed, problem);
    choose();
  }
  return *chosen;
}

std::vector<Assignment> LaunchView::inputsFor(Expr arm) const {
  constexpr size_t MostForArm = 2;
  constexpr int64_t LeastSize = 10;
  InputProblem taking = problem;
  taking.condition = problem.condition && arm;
  for (const Expr input : inputsIn(arm))
    if (input.usualRange().high > LeastSize)
      taking.condition = taking.condition && input >= LeastSize;
  std::vector<Assignment> found = naturalInputs(taking, solver);
  found.resize(std::min(found.size(), MostForArm));
  return found;
}

void LaunchView::choose() const {
  std::vector<Assignment> usual = naturalInputs(problem, solver);
  const auto fits = [&](const Assignment &inputs) {
    return valueAt(problem.fitsDevice, inputs) != 0;
  };
  if (!llvm::all_of(usual, fits)) {
    InputProblem fitting = problem;
    fitting.condition = problem.condition && problem.fitsDevice;
    const std::vector<Assignment> bent = naturalInputs(fitting, solver);
    llvm::erase_if(usual, [&](const Assignment &inputs) {
      return llvm::any_of(bent, [&](const Assignment &one) { return llvm::equal(one, inputs); });
    });
    usual.insert(usual.begin(), bent.begin(), bent.end());
  }
  for (const Expr arm : usual.empty() ? ExprSet() : armsOf(launch))
    if (llvm::none_of(usual, [&](const Assignment &inputs) { return valueAt(arm, inputs) == 1; }))
      llvm::append_range(usual, inputsFor(arm));
  chosen.emplace();
  for (Assignment &inputs : usual)
    chosen->emplace_back(std::move(inputs));
}

const LaunchView &LaunchView::reaching(Expr guard) const {
  constexpr size_t MaxViews = 4;
  if (!guard.has(trait::Input))
    return *this;
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(guard);
  llvm::erase_if(tests, [&](Expr test) { return test.traits() != trait::Input || doubts(test); });
  const Expr wish = allOf(tests);
  if (wish.isConstant() || scenarios().empty() ||
      llvm::any_of(scenarios(), [&](const Scenario &one) { return !one(wish).is(0); }))
    return *this;
  if (narrowed.size() < MaxViews && !narrowed.contains(wish)) {
    InputProblem wished = problem;
    wished.condition = problem.condition && wish;
    // No size is made empty for it.
    for (const Expr input : inputsIn(wish))
      if (input.usualRange().high > 1 && !llvm::is_contained(tests, equal(input, 0)))
        wished.condition = wished.condition && input >= 1;
    const auto view = std::make_shared<LaunchView>(*this);
    view->narrowed.clear();
    view->problem = wished;
    view->choose();
    narrowed[wish] = view;
  }
  const LaunchView *view = narrowed.lookup(wish).get();
  return view && !view->scenarios().empty() ? *view : *this;
}

Scenario LaunchView::lowering(const Scenario &scenario, const ExprSet &inputs,
                              int64_t least) const {
  return Scenario(withLeastValues(problem, scenario.inputs, inputs, least));
}

std::optional<Scenario> LaunchView::raising(const Scenario &scenario, const ExprSet &given,
                                            int64_t factor) const {
  ExprSet inputs = given;
  for (const Expr part : conjunctsOf(problem.condition))
    if (const ExprSet tied = inputsIn(part); part.op() == Op::IsZero && tied.size() == 2 &&
                                             (given.contains(tied[0]) || given.contains(tied[1])) &&
                                             (part == equal(tied[0], tied[1])))
      inputs.set_union(tied);
  Assignment values = scenario.inputs;
  bool isRaised = false;
  for (auto &[input, value] : values) {
    if (!inputs.contains(input) || input.has(trait::DeviceProperty) ||
        problem.blockSides.contains(input) || !input.usualRange().contains(value * factor) ||
        value == 0)
      continue;
    value *= factor;
    isRaised = true;
  }
  const Scenario raised(values);
  return isRaised && admits(raised) ? std::optional(raised) : std::nullopt;
}

bool LaunchView::admits(const Scenario &scenario) const {
  return llvm::all_of(
             scenario.inputs,
             [](const auto &input) { return input.first.range().contains(input.second); }) &&
         solver.solve(scenario(problem.condition));
}

ExprSet LaunchView::shapingInputs() const {
  ExprSet shaping;
  for (const Quantity &side : llvm::concat<const Quantity>(launch.grid, launch.block))
    shaping.set_union(inputsIn(side.value));
  return shaping;
}

bool LaunchView::isGridUntold(unsigned axis) const {
  const Expr side = launch.grid[axis].value;
  return side.has(trait::Unreadable) ||
         (side.has(trait::Input) && !side.has(trait::DeviceProperty) &&
          llvm::none_of(inputsIn(side), [&](Expr input) { return passed.contains(input); }));
}

llvm::ArrayRef<const BoundTest *> LaunchView::sizeTests() const {
  constexpr size_t MaxTests = 12;
  if (testsOfSizes)
    return *testsOfSizes;
  std::vector<const BoundTest *> &tests = testsOfSizes.emplace();
  for (const BoundTest &test : launch.run->boundTests) {
    const auto isSame = [&](const BoundTest *other) {
      return other->position == test.position && other->end == test.end;
    };
    if (tests.size() < MaxTests && !test.end.isConstant() &&
        !test.end.has(trait::DeviceProperty | trait::HostCounter) && llvm::none_of(tests, isSame))
      tests.push_back(&test);
  }
  return tests;
}

Expr LaunchView::isThreadOfAnyBlock(unsigned freeAxis) const {
  Expr condition = host.readable;
  for (unsigned axis = 0; launch.run && axis < 3; ++axis) {
    condition = condition && isBelow(launch.run->threadIndex[axis], launch.block[axis].value);
    if (axis != freeAxis)
      condition = condition && isBelow(launch.run->blockIndex[axis], launch.grid[axis].value);
  }
  return condition;
}

Traits axesUsedBy(const KernelRun &run) {
  Traits used = 0;
  for (const BoundTest &test : run.boundTests)
    used |= test.position.traits() & trait::Position;
  const auto add = [&](Expr expr) {
    if (!expr.has(trait::Unknown))
      used |= expr.traits() & trait::Position;
    else if (expr.has(trait::Position & ~used))
      for (const Expr symbol : symbolsIn(expr, trait::Position & ~used))
        used |= symbol.has(trait::Unknown) ? 0 : symbol.traits() & trait::Position;
  };
  ExprSet guards;
  for (const Access &access : run.accesses) {
    add(access.offset);
    guards.insert(access.guard);
  }
  llvm::for_each(guards, add);
  return used;
}

int64_t maxBlocks(const Target &target, unsigned axis, int64_t side) {
  if (target.vendor == Target::Vendor::Nvidia)
    return axis == 0 ? INT32_MAX : UINT16_MAX;
  return UINT32_MAX / side;
}

Expr readableGuard(Expr guard, const ExprSet &free) {
  llvm::DenseMap<Expr, Expr> known;
  llvm::SmallVector<Expr, 8> parts;
  for (const Expr part : conjunctsOf(guard)) {
    // A test of data or of a real argument that is the same for all threads guards no index.
    const bool mayTestSizes = part.has(trait::Unknown) && part.has(trait::Input);
    const bool testsFreeValue =
        llvm::any_of(free, [&](Expr loaded) { return mentions(part, loaded); });
    const Expr forBlock = testsFreeValue ? Expr() : forSomeDataOfBlock(part);
    if (forBlock.exists())
      parts.push_back(forBlock);
    else if (!part.has(trait::Unreadable) || part.has(trait::Varying) || mayTestSizes ||
             testsFreeValue)
      parts.push_back(readablePart(part, free, known));
  }
  return allOf(parts);
}

ExprSet unknownsBehind(Expr expr) {
  ExprSet unknowns = symbolsIn(expr, trait::Unreadable);
  for (size_t next = 0; next < unknowns.size(); ++next)
    for (const Expr source : unknowns[next].symbol()->sources)
      unknowns.set_union(symbolsIn(source, trait::Unreadable));
  return unknowns;
}

ExprSet loadsBehind(Expr expr) {
  ExprSet loads = unknownsBehind(expr);
  loads.remove_if([](Expr value) {
    const Symbol &symbol = *value.symbol();
    return symbol.kind != Symbol::Kind::Loaded && symbol.origin->reason != Reason::LoadedIndex;
  });
  return loads;
}

bool isOfData(Expr expr) {
  ExprSet unknowns = symbolsIn(expr, trait::Unreadable);
  for (size_t next = 0; next < unknowns.size(); ++next) {
    const Symbol &symbol = *unknowns[next].symbol();
    const Reason reason = symbol.origin->reason;
    const bool isOptionalPointer = reason == Reason::UnknownPointer && symbol.sources.empty() &&
                                   symbol.range == Interval{0, 1};
    if (symbol.kind == Symbol::Kind::Loaded || reason == Reason::LoadedIndex || isOptionalPointer)
      continue;
    // What is merely taken to depend on the thread says so in its detail.
    const bool isJoint = reason == Reason::Dependency && symbol.origin->detail.empty();
    if (reason != Reason::RealNumber && !isJoint &&
        !(reason == Reason::CallOutOfView && unknowns[next].has(trait::Loaded)))
      return false;
    for (const Expr source : symbol.sources)
      unknowns.set_union(symbolsIn(source, trait::Unreadable));
  }
  return true;
}

Expr withoutWaysRound(Expr test) {
  if (test.op() != Op::Or ||
      !llvm::all_of(test.operands(), [](Expr way) { return way.has(trait::Loaded); }))
    return test;
  llvm::SmallVector<Expr, 4> ways(test.operands());
  llvm::erase_if(ways, [](Expr way) {
    return way.op() == Op::IsNegative && way.has(trait::Loaded) && !hasReadablePosition(way);
  });
  return anyOf(ways);
}

Expr withoutTestsOfReals(Expr guard) {
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(guard);
  llvm::erase_if(tests, [](Expr test) {
    return test.has(trait::Unknown) && isOfData(test) &&
           llvm::all_of(symbolsIn(test, trait::Varying),
                        [](Expr part) { return part.has(trait::Unreadable); });
  });
  return allOf(tests);
}

Expr guardForSomeData(Expr guard) {
  llvm::SmallVector<Expr, 8> parts;
  for (const Expr part : conjunctsOf(guard)) {
    const bool isUniform = !part.has(trait::Thread) && part.has(trait::Varying | trait::Loaded);
    if (!part.has(trait::Unreadable) ||
        !(isUniform || (!loadsBehind(part).empty() && isOfData(part))))
      parts.push_back(readableGuard(part));
    else if (splitsThreadsByData(part))
      return 0;
    else if (hasReadablePosition(part))
      parts.push_back(withoutWaysRound(part));
  }
  return allOf(parts);
}

Expr readableGuardOn(Expr guard, unsigned axis) {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(guard);
  llvm::erase_if(parts, [&](Expr part) {
    return part.has(trait::Unreadable) && part.has(trait::Position) &&
           !part.has(trait::axis(axis) | trait::DeviceCounter);
  });
  return readableGuard(allOf(parts));
}

} // namespace dcu
