// `shuffle-divergence`: a shuffle or a vote reads a lane that has left, or that a branch masks off.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/MadeUpBlock.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using Kind = WaveOperation::Kind;

constexpr llvm::StringLiteral Name = "shuffle-divergence";

enum Root : unsigned { Used, Operand, Width };

/// The lane that `lane` reads, in its group of `width`.
int64_t sourceOf(Kind kind, int64_t lane, int64_t operand, int64_t width) {
  const int64_t first = lane - lane % width;
  const int64_t source = kind == Kind::Shuffle       ? first + llvm::mod(operand, width)
                         : kind == Kind::ShuffleUp   ? lane - operand
                         : kind == Kind::ShuffleDown ? lane + operand
                                                     : lane ^ operand;
  return source >= first && source < first + width ? source : lane;
}

/// How far a step of a reduction reads. Does not exist for any other operation.
Expr distanceOf(const WaveOperation &step) {
  if (step.kind == Kind::ShuffleDown || step.kind == Kind::ShuffleXor)
    return step.lane;
  const bool addsToOwnLane =
      step.kind == Kind::Shuffle && step.lane.exists() && step.lane.constantPart() > 0 &&
      step.lane.traits() == trait::thread(0) && (step.lane - step.lane.constantPart()).symbol();
  return addsToOwnLane ? Expr(step.lane.constantPart()) : Expr();
}

bool reduces(const WaveOperation &operation) { return distanceOf(operation).exists(); }

/// Whether `next` can be the step after `step` in one reduction: at half or twice the distance.
bool follows(const WaveOperation &step, const WaveOperation &next) {
  const Expr from = distanceOf(step), to = distanceOf(next);
  return from.exists() && to.exists() && next.kind == step.kind && next.guard == step.guard &&
         next.width == step.width && (from == to * 2 || to == from * 2);
}

/// `first`, and the steps that carry its results on. Several values may go side by side.
llvm::SmallVector<const WaveOperation *, 6> stepsFrom(const KernelRun &run,
                                                      const WaveOperation &first) {
  llvm::SmallVector<const WaveOperation *, 6> steps{&first};
  for (const WaveOperation &next : run.waveOperations) {
    if (next.order <= first.order || !next.isShuffle() || next.lane == steps.back()->lane)
      continue;
    if (!follows(*steps.back(), next) || (steps.size() > 1 && next.lane == steps.end()[-2]->lane))
      break;
    steps.push_back(&next);
  }
  return steps;
}

/// The address of the data that `test` looks at, if that is all that it varies with.
Expr addressTestedBy(Expr test) {
  const ExprSet symbols = symbolsIn(test, trait::Varying);
  const Symbol *data = symbols.size() == 1 ? symbols[0].symbol() : nullptr;
  return data && data->origin && data->origin->reason == Reason::LoadedIndex && isOfData(test) &&
                 data->sources.size() == 1 && !data->sources[0].has(trait::Unreadable)
             ? data->sources[0]
             : Expr();
}

/// Those of the first 32 that a constant mask does not name. That it has no more bits than those is
/// `warp-size-assumption`'s.
uint64_t lanesLeftOutOf(const WaveOperation &operation) {
  return operation.mask.exists() && operation.mask.isConstant()
             ? ~static_cast<uint64_t>(operation.mask.constantPart()) & UINT32_MAX
             : 0;
}

/// Whether the kernel shows, with no launch, that it has the lanes which `operation` goes wrong
/// for.
bool needsNoLaunch(const KernelRun &run, const WaveOperation &operation) {
  if (const uint64_t leftOut = lanesLeftOutOf(operation))
    return llvm::any_of(run.waveOperations, [&](const WaveOperation &other) {
      return other.isShuffle() && other.mask == operation.mask && other.lane.exists() &&
             other.lane.constant().value_or(0) >= llvm::countr_zero(leftOut);
    });
  // A test of the thread must not hang on the block's shape, unless it bounds the data.
  return llvm::all_of(conjunctsOf(operation.guard), [&](Expr test) {
    return !test.has(trait::Thread) || test.traits() == trait::thread(0) ||
           addressTestedBy(test).exists() ||
           (test.op() == Op::IsNegative && !testsDivisibility(test, trait::Thread) &&
            (test.traits() & (trait::Position | trait::Unreadable)) == trait::axis(0));
  });
}

/// One block, in one iteration of each loop.
struct Moment {
  BlockLanes block;
  /// What differs from the block's own index, and from the first iteration.
  Assignment changes;

  Tape tapeOf(llvm::ArrayRef<Expr> roots) const {
    Tape tape = block.tapeOf(roots);
    tape.set(changes);
    return tape;
  }

  /// The lanes of the wave at thread `first` for which `condition` holds.
  uint64_t lanesWhere(Expr condition, int64_t first, int64_t lanes) const {
    Tape tape = tapeOf(condition);
    uint64_t found = 0;
    for (int64_t lane = 0; lane < std::min(lanes, block.threads() - first); ++lane) {
      block.evaluate(tape, first + lane);
      found |= uint64_t{tape.holds()} << lane;
    }
    return found;
  }
};

struct Miss {
  enum class Cause { Absent, LeftOnData, OutsideMask };

  int64_t thread = 0;
  int64_t source = 0;
  Cause cause = Cause::Absent;
};

class LaneCheck {
public:
  LaneCheck(const LaunchView &view, const Moment &moment, const WaveOperation &operation,
            int64_t lanes)
      : run(*view.launch.run), moment(moment), block(moment.block), operation(operation),
        lanes(lanes), steps(stepsFrom(run, operation)) {}

  std::optional<Miss> find() const {
    const Expr guard = readableGuard(operation.guard);
    const Expr callers = callersAllowed();
    const uint64_t leftOut = lanesLeftOutOf(operation);
    for (int64_t first = 0; first < block.threads(); first += lanes) {
      const uint64_t active = moment.lanesWhere(guard, first, lanes);
      if (const uint64_t outside = active & (moment.lanesWhere(!callers, first, lanes) | leftOut))
        return Miss{first + llvm::countr_zero(outside), 0, Miss::Cause::OutsideMask};
      if (active == 0 || llvm::popcount(active) == lanes)
        continue;
      if (const std::optional<Miss> miss =
              operation.isShuffle() ? inShuffle(first, active) : inVote(first, active))
        return miss;
    }
    return underData();
  }

private:
  struct Read {
    int64_t lane;
    int64_t source;
  };

  /// Who may make the call, if its mask is the result of a ballot.
  Expr callersAllowed() const {
    const Symbol *mask = operation.mask.exists() ? operation.mask.symbol() : nullptr;
    if (!mask || !mask->origin || !mask->origin->site)
      return 1;
    llvm::SmallVector<const WaveOperation *, 2> ballots;
    for (const WaveOperation &ballot : run.waveOperations)
      if (ballot.vote.exists() && *ballot.site->place == *mask->origin->site->place)
        ballots.push_back(&ballot);
    return ballots.size() == 1 && !ballots[0]->vote.has(trait::Unreadable | trait::DeviceCounter)
               ? ballots[0]->vote
               : 1;
  }

  /// What the lanes in `readers` read in `step` and then use. Empty if that is not known.
  std::vector<Read> readsOf(const WaveOperation &step, int64_t first, uint64_t readers) const {
    Tape tape = moment.tapeOf(
        {step.usedIf.exists() && step.usedIf != step.guard ? readableGuard(step.usedIf) : 1,
         step.lane.exists() ? step.lane : 0, step.width.exists() ? step.width : lanes});
    std::vector<Read> reads;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      if ((readers >> lane & 1) == 0)
        continue;
      block.evaluate(tape, first + lane);
      const int64_t width = tape.result(Width).low;
      if (!tape.result(Operand).isPoint() || !tape.result(Width).isPoint() || width < 1 ||
          width > lanes)
        return {};
      if (tape.holds(Used))
        reads.push_back({lane, sourceOf(step.kind, lane, tape.result(Operand).low, width)});
    }
    return reads;
  }

  /// Whether this is no step of a reduction, but a swap between lanes that both go on to store.
  /// With a size that is an input, the caller may be keeping the pairs whole.
  bool isSwap() const {
    return operation.kind == Kind::ShuffleXor && !operation.guard.has(trait::Input) &&
           llvm::none_of(run.waveOperations,
                         [&](const WaveOperation &other) { return follows(operation, other); }) &&
           llvm::any_of(run.accesses, [&](const Access &store) {
             return store.isWrite && store.order > operation.order &&
                    store.guard == operation.guard;
           });
  }

  /// The lanes that a reduction joins. One that was written for a narrower wave makes several sums.
  int64_t span() const {
    const Expr farthest = distanceOf(*steps.front());
    const bool halves =
        steps.size() > 1 && farthest.isConstant() && distanceOf(*steps.back()).is(1);
    return halves ? std::min(lanes, 2 * farthest.constantPart()) : lanes;
  }

  /// The lanes whose results count. Of a reduction, only that of each group's first lane is sure to
  /// be wanted in the end, and with it those that the later steps bring there.
  uint64_t wantedOf(int64_t first, uint64_t active) const {
    if (!reduces(operation) || isSwap())
      return active;
    Tape width = moment.tapeOf(operation.width.exists() ? operation.width : lanes);
    block.evaluate(width, first);
    const int64_t group = std::clamp<int64_t>(width.result().low, 1, span());
    uint64_t wanted = 0;
    for (int64_t start = 0; start < lanes; start += group)
      if (const int64_t leader = llvm::countr_zero(active >> start); leader < group)
        wanted |= uint64_t{1} << (start + leader);
    for (const WaveOperation *step : llvm::reverse(llvm::drop_begin(steps)))
      for (const Read read : readsOf(*step, first, wanted & active))
        wanted |= uint64_t{1} << read.source;
    return wanted & active;
  }

  std::optional<Miss> inShuffle(int64_t first, uint64_t active) const {
    for (const Read read : readsOf(operation, first, wantedOf(first, active)))
      if ((active >> read.source & 1) == 0)
        return Miss{first + read.lane, first + read.source};
    return std::nullopt;
  }

  /// A reduction, a broadcast or a vote whose lanes each test an element of their own first. A mask
  /// that is computed may follow that test.
  std::optional<Miss> underData() const {
    const Expr rest = withoutUnreadable(operation.guard);
    llvm::SmallVector<Expr, 8> tests = conjunctsOf(operation.guard);
    llvm::erase_if(tests, [](Expr test) { return !test.has(trait::Unreadable); });
    const Expr address = tests.size() == 1 ? addressTestedBy(tests[0]) : Expr();
    const bool isBroadcast =
        operation.kind == Kind::Shuffle && operation.lane.exists() && operation.lane.isConstant();
    if ((operation.isShuffle() && steps.size() < 2 && !isBroadcast) || !address.exists() ||
        (operation.mask.exists() && !operation.mask.isConstant()))
      return std::nullopt;
    Tape tape = moment.tapeOf(address);
    const auto addressOf = [&](int64_t lane) {
      block.evaluate(tape, lane);
      return tape.result();
    };
    const uint64_t active = moment.lanesWhere(rest, 0, lanes);
    if (!operation.isShuffle()) {
      constexpr uint64_t FirstTwo = 3;
      const bool mayPart = (active & FirstTwo) == FirstTwo && addressOf(0) != addressOf(1);
      return mayPart && inVote(0, active & ~uint64_t{2}, /*onData=*/true)
                 ? std::optional(Miss{0, 1, Miss::Cause::LeftOnData})
                 : std::nullopt;
    }
    for (const Read read : readsOf(operation, 0, wantedOf(0, active)))
      if ((active >> read.source & 1) != 0 && addressOf(read.lane) != addressOf(read.source))
        return Miss{read.lane, read.source, Miss::Cause::LeftOnData};
    return std::nullopt;
  }

  /// A lane that has ended is no fault in a vote's mask. One that goes another way is.
  std::optional<Miss> inVote(int64_t first, uint64_t active, bool onData = false) const {
    if (!operation.mask.isConstant() || operation.kind == Kind::Sync)
      return std::nullopt;
    const auto mask = static_cast<uint64_t>(operation.mask.constantPart());
    const int64_t absent = llvm::countr_zero(mask & ~active);
    const int64_t present = llvm::countr_zero(mask & active);
    if (absent >= std::min(lanes, block.threads() - first) || present >= lanes)
      return std::nullopt;
    const auto isReached = [&](const Operation &one) {
      if (one.order < operation.order || (onData && one.guard.has(trait::Unreadable)))
        return false;
      Tape reaches = moment.tapeOf(withoutUnreadable(one.guard));
      block.evaluate(reaches, first + absent);
      return reaches.holds();
    };
    const bool goesOn =
        llvm::any_of(run.barriers, isReached) || llvm::any_of(run.accesses, isReached);
    return goesOn ? std::optional(Miss{first + present, first + absent}) : std::nullopt;
  }

  const KernelRun &run;
  const Moment &moment;
  const BlockLanes &block;
  const WaveOperation &operation;
  const int64_t lanes;
  const llvm::SmallVector<const WaveOperation *, 6> steps;
};

Finding describe(const Launch &launch, const WaveOperation &operation, const Moment &moment,
                 Miss miss) {
  Assignment values = moment.changes;
  for (const auto &value : moment.block.values())
    values.insert(value);
  Finding finding = findingAt(*operation.site, launch);
  finding.confidence = miss.cause == Miss::Cause::LeftOnData || !launch.site ? Confidence::Likely
                                                                             : Confidence::Proven;
  finding.witness = witnessOf(launch, operation.guard, values);
  if (miss.cause == Miss::Cause::OutsideMask) {
    finding.message = "a lane makes a call whose mask leaves it out";
    finding.explanation =
        llvm::formatv("{0}thread {1} of block {2} is not in the mask", withClause(finding.witness),
                      miss.thread, blockText(launch, values));
    finding.advice = operation.mask.isConstant()
                         ? "name each lane that makes the call in the mask, and give the group's "
                           "size as the width"
                         : "make the call only in the lanes that passed the ballot's test";
    finding.witness.emplace_back("thread", miss.thread);
    return finding;
  }
  finding.message = operation.isShuffle()
                        ? "a shuffle reads a lane that does not take part in it"
                        : "a vote's mask names a lane that does not take part in it";
  finding.explanation = llvm::formatv(
      "{0}thread {1} of block {2} reads thread {3}, which {4}", withClause(finding.witness),
      miss.thread, blockText(launch, values), miss.source,
      miss.cause == Miss::Cause::LeftOnData  ? "its data may keep away"
      : miss.source < moment.block.threads() ? "does not get here"
                                             : "is not in the block");
  finding.advice =
      "let the whole wave make the call, with a neutral value in the lanes that have no data";
  finding.witness.insert(finding.witness.end(),
                         {{"thread", miss.thread}, {"source_thread", miss.source}});
  finding.experiment = experimentOf(launch, values, operation.site);
  return finding;
}

bool isOnRealDevice(const Scenario &scenario) {
  return llvm::all_of(scenario.inputs, [](const auto &input) {
    return !input.first.has(trait::DeviceProperty) || input.first.symbol()->typical == input.second;
  });
}

std::vector<Scenario> scenariosFor(CheckContext &context, const LaunchView &view) {
  std::vector<Scenario> scenarios;
  if (view.isStandIn() || !view.isShapeOpen() || view.scenarios().empty())
    llvm::copy_if(view.scenarios().take_front(2), std::back_inserter(scenarios), isOnRealDevice);
  else if (std::optional<Scenario> shaped = withMadeUpBlock(context, view))
    scenarios.push_back(std::move(*shaped));
  return scenarios;
}

/// The first block and the last, each step of a loop that changes the distance of `operation`, and
/// where its guard first parts two neighbours.
std::vector<Moment> momentsOf(CheckContext &context, const LaunchView &view,
                              const Scenario &scenario, const WaveOperation &operation) {
  std::vector<Moment> moments;
  for (const BlockLanes &block : BlockLanes::atEnds(view, scenario))
    moments.push_back({block, {}});
  if (!moments.empty() && operation.lane.exists() && !operation.lane.has(trait::Unreadable))
    for (const Expr counter : symbolsIn(operation.lane, trait::DeviceCounter))
      for (int64_t step = 1; step < llvm::Log2_32(context.program.target.wavefront); ++step) {
        Assignment round;
        round[counter] = step;
        moments.push_back({moments.front().block, round});
      }
  const Expr guard = readableGuard(operation.guard);
  const Expr thread = view.launch.run->threadIndex[0];
  if (moments.empty() || !thread.symbol() || !guard.has(trait::thread(0)) ||
      !guard.has(trait::Block | trait::DeviceCounter))
    return moments;
  const Expr place = view.launch.rankOf(view.launch.run->threadIndex) + 1;
  const Expr parts = view.isThread() && guard &&
                     Substitution(thread, thread + 1)(view.isThread() && !guard) &&
                     place % int64_t{context.program.target.wavefront} > 0;
  if (Solution edge = context.solver.solve(scenario(parts))) {
    edge.values.remove_if([](const auto &value) { return value.first.has(trait::Thread); });
    moments.push_back({moments.front().block, edge.values});
  }
  return moments;
}

void checkRun(CheckContext &context, const LaunchView &view, std::set<Place> &faultyKernels) {
  const KernelRun &run = *view.launch.run;
  const int64_t lanes = context.program.target.wavefront;
  const bool hasWholeWaves =
      view.isShapeOpen() || exactQuotient(view.launch.threadsPerBlock(), lanes).has_value();
  for (const WaveOperation &operation : run.waveOperations) {
    const bool mayLeaveLanesOut =
        (operation.mask.exists() && operation.mask.symbol()) || lanesLeftOutOf(operation) != 0;
    if ((!operation.isShuffle() && !operation.mask.exists()) || operation.isInLibrary ||
        (hasWholeWaves && !operation.guard.has(trait::Thread) && !mayLeaveLanesOut) ||
        (view.isShapeOpen() && !needsNoLaunch(run, operation)) || view.doubts(operation.guard))
      continue;
    for (const Scenario &scenario : scenariosFor(context, view))
      for (const Moment &moment : momentsOf(context, view, scenario, operation))
        if (const std::optional<Miss> miss = LaneCheck(view, moment, operation, lanes).find()) {
          faultyKernels.insert(*run.place);
          return context.report(Name, describe(view.launch, operation, moment, *miss));
        }
  }
}

} // namespace

void checkShuffleDivergence(CheckContext &context) {
  std::set<Place> faultyKernels;
  for (const LaunchView *view : context.kernelRuns())
    if (!faultyKernels.contains(*view->launch.run->place))
      checkRun(context, *view, faultyKernels);
}

} // namespace dcu
