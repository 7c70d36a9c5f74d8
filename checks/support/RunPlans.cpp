#include "checks/support/RunPlans.h"

#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/Staging.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

constexpr int64_t MaxPlansPerKernel = 3;
/// For the run that stands in when the usual sizes are too large for the kernel or the simulator.
constexpr std::array<int64_t, 4> SmallSizes{16, 32, 64, 128};
/// Different accesses of one buffer that its size is worked out from.
constexpr size_t MaxOffsets = 64;
constexpr int64_t UsualBlockSide = 64;
constexpr int64_t SpareBytes = int64_t{1} << 20;

/// What the kernel needs of a buffer whose allocation is not in view; 0 if that cannot be told.
int64_t bytesNeeded(Solver &solver, const LaunchView &view, const Scenario &scenario,
                    const std::string &name) {
  int64_t bytes = 0;
  bool isExact = view.launch.run->unresolvedAccesses.empty();
  llvm::DenseSet<std::pair<Expr, Expr>> asked;
  for (const Access &access : view.launch.run->accesses) {
    if (access.buffer->isDeclaredArray() || nameIn(view.launch, *access.buffer) != name ||
        !asked.insert({access.offset, access.guard}).second)
      continue;
    const Expr threads = scenario(view.isThread() && withoutUnreadable(access.guard));
    const Expr offset = scenario(access.offset);
    const Solution some = offset.has(trait::Unreadable) || asked.size() > MaxOffsets
                              ? Solution()
                              : solver.solve(threads);
    const int64_t last =
        some ? valueAt(offset, solver.minimize(threads, -offset, some).values).value_or(0) : 0;
    // A loop whose test cannot be read seems to go on for ever.
    const bool isBounded =
        !(access.guard.has(trait::Unreadable) && offset.has(trait::DeviceCounter));
    isExact &= (some && isBounded) || some.isImpossible();
    bytes = some && isBounded ? std::max(bytes, last + access.bytes) : bytes;
  }
  return isExact ? bytes : bytes > SpareBytes ? 2 * bytes : 0;
}

/// The buffer that `value` was loaded from, or taken from by an atomic.
std::string sourceOf(const Launch &launch, const Symbol &value) {
  if (value.origin->reason == Reason::OtherThread && value.origin->site)
    for (const Access &atomic : launch.run->accesses)
      if (const Place &call = *value.origin->site->place;
          atomic.isAtomic && !atomic.buffer->isDeclaredArray() &&
          atomic.site->place->file == call.file && atomic.site->place->line == call.line)
        return nameIn(launch, *atomic.buffer);
  return bufferBehind(launch, value);
}

/// The first buffer of the launch that `unknowns` come from, also by way of the kernel's own
/// arrays.
std::string sourceOf(const Launch &launch, ExprSet unknowns) {
  llvm::StringSet<> arrays;
  for (size_t next = 0; next < unknowns.size(); ++next) {
    const Symbol &symbol = *unknowns[next].symbol();
    if (std::string name = sourceOf(launch, symbol); !name.empty())
      return name;
    for (const Expr source : symbol.sources)
      unknowns.set_union(symbolsIn(source, trait::Unreadable));
    if (symbol.kind == Symbol::Kind::Loaded && arrays.insert(symbol.origin->detail).second)
      for (const Access &store : launch.run->accesses)
        if (store.buffer->name == symbol.origin->detail && store.value.exists())
          unknowns.set_union(symbolsIn(store.value, trait::Unreadable));
  }
  return "";
}

std::vector<RunPlan::DataUse> dataUsesOf(const Launch &launch) {
  std::map<Place, std::string> sources;
  const auto note = [&](const Operation &access, const ExprSet &unknowns) {
    if (std::string &name = sources[*access.site->place]; name.empty())
      name = sourceOf(launch, unknowns);
  };
  for (const Access &access : launch.run->accesses) {
    ExprSet unknowns = symbolsIn(access.offset, trait::Unreadable);
    unknowns.set_union(symbolsIn(access.guard, trait::Unreadable));
    if (!unknowns.empty())
      note(access, unknowns);
  }
  for (const UnresolvedAccess &access : launch.run->unresolvedAccesses) {
    ExprSet pointer;
    if (access.origin->reason == Reason::LoadedIndex)
      pointer.insert(makeSymbol({.kind = Symbol::Kind::Loaded, .origin = access.origin}));
    note(access, pointer);
  }
  std::vector<RunPlan::DataUse> uses;
  uses.reserve(sources.size());
  for (const auto &[place, name] : sources)
    uses.push_back({place, name});
  return uses;
}

/// The program's own default, or a flag that is either way.
bool isProgramsOwn(Expr input, const Scenario &scenario) {
  return input.range().high == 1 || input.symbol()->typical == scenario.inputs.lookup(input);
}

/// An object's fields were set together, by code that is not in view.
bool isField(Expr input) { return llvm::StringRef(input.symbol()->name).contains('.'); }

/// The inputs that the kernel is given, and that neither the grid nor an allocation follows. They
/// are no sizes of the data, and nothing in view says what goes with the others. Nor is a block's.
ExprSet looseInputsOf(const LaunchView &view) {
  ExprSet loose = view.passedInputs();
  for (const Quantity &side : view.launch.grid)
    loose.set_subtract(inputsIn(side.value));
  view.launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.buffer && argument.buffer->bytes.exists())
      loose.remove_if([&](Expr input) {
        return !isField(input) && inputsIn(argument.buffer->bytes).contains(input);
      });
  });
  for (const Quantity &side : view.launch.block)
    if (side.value.symbol() && side.value.symbol()->kind == Symbol::Kind::Input)
      loose.insert(side.value);
  return loose;
}

std::vector<std::string> guessesIn(const LaunchView &view, const Scenario &scenario) {
  // A lone input that the user of `main` gives has nothing to go with, and no caller to limit it.
  const ExprSet loose =
      view.inputs().size() > 1 || view.launch.hasUnseenCallers ? looseInputsOf(view) : ExprSet();
  std::vector<std::string> names;
  for (const Expr input : view.inputs())
    if (view.launch.hasGuessedSizes || view.doubts(input) || input.symbol()->isCounted ||
        (loose.contains(input) && !isProgramsOwn(input, scenario)))
      names.push_back(input.symbol()->name);
  if (llvm::any_of(view.launch.block, [](auto &side) { return side.value.has(trait::Unreadable); }))
    names.emplace_back("blockDim");
  if (llvm::any_of(view.launch.grid, [](auto &side) { return side.value.has(trait::Unreadable); }))
    names.emplace_back("gridDim");
  view.launch.forEachArgument([&](const Argument &argument, const std::string &name) {
    if (argument.kind == Argument::Kind::Pointer && argument.number.value.exists() &&
        argument.number.value.has(trait::Unreadable))
      names.push_back(name);
  });
  return names;
}

/// A single element that only atomics touch hands out places, from the first on.
void startCountersAtZero(const Launch &launch, Experiment &experiment) {
  llvm::StringMap<bool> isCounter;
  for (const Access &access : launch.run->accesses)
    if (!access.buffer->isDeclaredArray())
      isCounter.try_emplace(nameIn(launch, *access.buffer), true).first->second &=
          access.isAtomic && access.accumulates && access.offset.isConstant();
  for (Experiment::Buffer &buffer : experiment.buffers)
    if (isCounter.lookup(buffer.name))
      buffer.contents.kind = Experiment::Contents::Kind::Range;
}

/// An input that sizes a buffer, and nothing of the launch, has one right value that is not in
/// view.
bool isSizedApart(const LaunchView &view, const Scenario &scenario, const Buffer &buffer) {
  return buffer.hasReadableSize() && llvm::any_of(inputsIn(buffer.bytes), [&](Expr input) {
           return !view.passedInputs().contains(input) && !view.shapingInputs().contains(input) &&
                  !isProgramsOwn(input, scenario);
         });
}

/// `scenario` with each input as near to the smallest of `SmallSizes` as the host allows.
Scenario scaledDown(Solver &solver, const LaunchView &view, const Scenario &scenario) {
  Expr possible = view.isThread();
  view.launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.buffer && argument.buffer->hasReadableSize())
      possible = possible && argument.buffer->bytes > 0;
  });
  Assignment values = scenario.inputs;
  const auto tryOut = [&](const ExprSet &inputs, int64_t size) {
    Assignment smaller = values;
    for (const Expr input : inputs)
      if (size < values.lookup(input) && input.usualRange().contains(size) &&
          !input.has(trait::DeviceProperty))
        smaller[input] = size;
    const bool fits = static_cast<bool>(solver.solve(Scenario(smaller)(possible)));
    if (fits)
      values = smaller;
    return fits;
  };
  if (!tryOut(view.inputs(), SmallSizes.front()))
    for (const Expr input : view.inputs())
      for (const int64_t size : SmallSizes)
        if (tryOut(inputsIn(input), size))
          break;
  return Scenario(values);
}

std::optional<RunPlan> planFor(CheckContext &context, const LaunchView &view,
                               const Scenario &scenario) {
  const Launch &launch = view.launch;
  Launch shaped = launch;
  std::vector<std::string> madeUp;
  for (auto [axis, side] : llvm::enumerate(shaped.block)) {
    if (!side.value.has(trait::Unreadable))
      continue;
    side = {axis == 0 ? UsualBlockSide : 1};
    madeUp.push_back(llvm::formatv("blockDim.{0} could not be read, and is taken as {1}",
                                   "xyz"[axis], side.value.constantPart()));
  }
  std::optional<Experiment> experiment = experimentOf(shaped, scenario.inputs);
  if (!experiment)
    return std::nullopt;
  llvm::append_range(experiment->assumptions, madeUp);
  experiment->file = context.program.file;
  sizeOpenMemory(context, view, scenario, *experiment);
  experiment->guesses = guessesIn(view, scenario);
  startCountersAtZero(launch, *experiment);
  llvm::SmallVector<Expr, 8> sizes;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer)
      sizes.push_back(argument.number.value);
  });
  return RunPlan{launch.kernelName,
                 *launch.run->place,
                 launch.site ? *launch.site->place : Place(),
                 witnessOf(launch, sizes, scenario.inputs),
                 std::move(*experiment),
                 dataUsesOf(launch)};
}

bool isRound(const Scenario &scenario) {
  return llvm::all_of(scenario.inputs, [](const auto &input) {
    return input.second < 2 || llvm::isPowerOf2_64(input.second);
  });
}

} // namespace

void sizeOpenMemory(CheckContext &context, const LaunchView &view, const Scenario &scenario,
                    Experiment &experiment) {
  context.solver.renewBudget();
  llvm::StringSet<> sizedApart;
  view.launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.buffer && view.inputs().size() > 1 &&
        isSizedApart(view, scenario, *argument.buffer))
      sizedApart.insert(nameIn(view.launch, *argument.buffer));
  });
  for (Experiment::Buffer &buffer : experiment.buffers)
    if (buffer.inferred || sizedApart.contains(buffer.name)) {
      buffer.bytes = bytesNeeded(context.solver, view, scenario, buffer.name);
      buffer.inferred = true;
    }
  if (view.launch.sharedBytes.has(trait::Unreadable) || !view.launch.site)
    experiment.dynamicSharedBytes = std::max<int64_t>(
        context.program.target.sharedBytesPerBlock - sharedBytesOf(view.launch), 0);
}

std::vector<RunPlan> planRuns(CheckContext &context) {
  std::vector<RunPlan> plans, smallPlans;
  const auto add = [&](std::vector<RunPlan> &list, int64_t most, const LaunchView &view,
                       const Scenario &scenario) {
    const size_t before = list.size();
    if (std::ranges::count(list, *view.launch.run->place, &RunPlan::place) < most)
      if (std::optional<RunPlan> plan = planFor(context, view, scenario))
        list.push_back(std::move(*plan));
    return list.size() > before;
  };
  for (const LaunchView *view : context.kernelRuns()) {
    const llvm::ArrayRef<Scenario> scenarios = view->scenarios();
    const Scenario *last = nullptr;
    for (const bool round : {false, true})
      if (const auto *scenario =
              llvm::find_if(scenarios, [&](const Scenario &one) { return isRound(one) == round; });
          scenario != scenarios.end() && add(plans, MaxPlansPerKernel, *view, *scenario))
        last = scenario;
    if (!last)
      continue;
    // Small values are the likeliest to go with any others.
    const ExprSet loose = looseInputsOf(*view);
    for (const Scenario &small :
         {scaledDown(context.solver, *view, *last), view->lowering(*last, loose)})
      if (!llvm::equal(small.inputs, last->inputs) && add(smallPlans, 2, *view, small))
        for (const auto &[input, value] : small.inputs)
          if (value != last->inputs.lookup(input))
            smallPlans.back().experiment.guesses.push_back(input.symbol()->name);
  }
  llvm::append_range(plans, smallPlans);
  return plans;
}

} // namespace dcu
