// `shared-race`: two threads use the same bytes of shared memory, one of them to write, with no
// barrier between.

#include "analysis/obligations/witness/Coordinate.h"
#include "checks/Checks.h"
#include "checks/support/DataTests.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/MadeUpBlock.h"
#include "checks/support/RaceScenarios.h"
#include "checks/support/RacingAccesses.h"
#include "checks/support/Staging.h"
#include "checks/support/ThreadPair.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>
#include <set>

namespace dcu {
namespace {

using llvm::formatv;

/// Pairs of accesses that one launch is asked about.
constexpr unsigned MaxQuestions = 300;

/// What tells the values that two threads write apart; does not exist if nothing does.
Expr identityOf(Expr value) {
  const Symbol *loaded = value.exists() ? value.symbol() : nullptr;
  if (loaded && loaded->kind == Symbol::Kind::Loaded && loaded->sources.size() == 1)
    return loaded->sources.front();
  return value;
}

/// The axes on which two threads must differ to write different values with one `access`.
Traits axesOfValue(const Access &access, Expr value) {
  // An axis that the element does not depend on often only repeats the work.
  const bool isGuess = llvm::any_of(unknownsBehind(value), [](Expr unknown) {
    const Origin &origin = *unknown.symbol()->origin;
    return origin.reason == Reason::Dependency && !origin.detail.empty();
  });
  return isGuess && access.offset.has(trait::Thread) ? access.offset.traits() : value.traits();
}

/// Whether `guard` has a test of the thread that the kernel keeps a later barrier out of, or a loop
/// whose rounds differ by thread.
bool isKeptFromBarriers(const KernelRun &run, Expr guard, unsigned order) {
  return llvm::any_of(conjunctsOf(guard), [&](Expr test) {
    return test.has(trait::Thread) && !test.has(trait::Unreadable) && !isOfEarlierRound(test) &&
           (test.has(trait::DeviceCounter) || llvm::any_of(run.barriers, [&](const Barrier &one) {
              return one.order > order && !llvm::is_contained(conjunctsOf(one.guard), test);
            }));
  });
}

/// Where an access can be, in a form that rules out most pairs without any algebra: within `range`,
/// and at `start` plus a multiple of `stride`.
struct Footprint {
  Interval range;
  int64_t start = 0;
  int64_t stride = 0;
  int64_t bytes = 0;

  explicit Footprint(const Access &access)
      : range(access.offset.range()), start(access.offset.constantPart()), bytes(access.bytes) {
    for (const Term term : termsOf(access.offset))
      stride = std::gcd(stride, term.coefficient);
    if (stride > 0)
      start = llvm::mod(start, stride);
  }

  bool isApartFrom(const Footprint &other) const {
    if (range.high + bytes <= other.range.low || other.range.high + other.bytes <= range.low)
      return true;
    const int64_t ahead = other.start - start + (other.start < start ? stride : 0);
    return stride > 0 && stride == other.stride && ahead >= bytes && ahead + other.bytes <= stride;
  }
};

class RaceFinder {
public:
  /// `failing` is a test of data that the block is taken to fail; it need not exist.
  RaceFinder(CheckContext &context, const LaunchView &view, const Scenario &scenario, Expr failing)
      : solver(context.solver), launch(view.launch), run(*view.launch.run), view(view),
        scenario(scenario), pair(view, scenario), lanes(int64_t{context.program.target.wavefront}),
        isInLockstep(runsInLockstep(context.program.target)) {
    for (const Barrier &barrier : run.barriers)
      if (llvm::none_of(conjunctsOf(barrier.guard), [&](Expr test) {
            return test == failing || (test.traits() == trait::Input && scenario(test).is(0));
          }))
        fences.push_back(barrier.order);
    for (const Barrier &hidden : run.hiddenBarriers)
      if (!isKeptFromBarriers(run, hidden.guard, hidden.order))
        fences.push_back(hidden.order);
    llvm::sort(fences);
    for (const Access &access : run.accesses)
      if (access.buffer->isShared() &&
          (!failing.exists() || happensWithout(run, access, failing))) {
        const Expr guard = guardForRace(run, access);
        guards[&access] = guard;
        if (!guard.is(0))
          accesses.push_back(&access);
      }
    for (const Access *access : accesses)
      footprints.emplace_back(*access);
  }

  /// The inputs that take the accesses of the race out of their array. They are larger than the
  /// kernel is made for, and rows of the array may meet only for that.
  ExprSet oversizedInputs() {
    ExprSet inputs;
    for (const Access *access : racing)
      if (access->buffer->hasReadableSize() && !access->offset.has(trait::Unreadable) &&
          solver.solve(scenario(view.isThread() && readableGuard(access->guard) &&
                                access->offset >= access->buffer->bytes)))
        inputs.set_union(inputsIn(access->guard + access->offset));
    inputs.set_subtract(inputsIn(launch.threadsPerBlock()));
    inputs.remove_if([](Expr input) { return input.traits() != trait::Input; });
    return inputs;
  }

  bool restsOnLoadedIndex() const {
    return (racing[0]->offset + racing[1]->offset).has(trait::Unreadable);
  }

  /// The inputs that space the racing writes, and that nothing ties to how far they go.
  ExprSet freeStrides() const {
    const Access &write = *racing.front();
    ExprSet strides = racing.front() == racing.back() ? inputsIn(write.offset) : ExprSet();
    strides.remove_if([&](Expr input) {
      return !coefficientOf(write.offset, input).has(trait::Varying) ||
             mentions(write.guard, input) || mentions(launch.threadsPerBlock(), input) ||
             mentions(view.happens(), input);
    });
    return strides;
  }

  /// Takes the race that was found for mended, so that `find` goes on to one that needs a barrier
  /// of its own.
  void passOver() {
    const auto [first, second] = racing;
    if (first == second) {
      const auto position = llvm::find(accesses, first) - accesses.begin();
      accesses.erase(accesses.begin() + position);
      footprints.erase(footprints.begin() + position);
    }
    // The same source may be there many times, by a call or a loop that is unrolled.
    for (const Access *access : accesses)
      if (first != second && access->site->place == second->site->place)
        fences.push_back(access->order - 1);
    llvm::sort(fences);
    tried.clear();
    asked.clear();
    best.reset();
  }

  /// The first race between wavefronts, or else the first inside one.
  std::optional<Finding> find() {
    for (const auto [position, first] : llvm::enumerate(accesses)) {
      const auto fence = llvm::lower_bound(fences, first->order);
      if (!isFirstOfItsKind(*first, fence - fences.begin()))
        continue;
      for (size_t next = position; next < accesses.size() && mayAskMore() &&
                                   (fence == fences.end() || accesses[next]->order <= *fence);
           ++next)
        if (!footprints[position].isApartFrom(footprints[next]) &&
            tryPair(*first, *accesses[next], nullptr))
          return best;
    }
    for (const Loop &loop : run.loops)
      if (hasFence(loop) && findAcrossIterations(loop))
        break;
    return best;
  }

private:
  /// After a race in one wavefront, the longer strides of a sort or a scan may still be to come.
  bool mayAskMore() const { return asked.size() < (best ? 3 * MaxQuestions : MaxQuestions); }

  bool hasFence(unsigned from, unsigned to) const {
    const auto next = llvm::lower_bound(fences, from);
    return next != fences.end() && *next < to;
  }
  bool hasFence(const Loop &loop) const { return hasFence(loop.firstOrder, loop.endOrder); }

  /// A repeat of an access, between the same barriers, races with nothing that the first does not.
  bool isFirstOfItsKind(const Access &access, size_t stretch) {
    Expr value = access.isWrite ? identityOf(access.value) : Expr();
    // Values that are each thread's own, and cannot be read, are not told apart.
    if (value.exists() && value.has(trait::Unreadable) && value.has(trait::Thread))
      value = access.offset;
    // Where lanes are not in lockstep, what brings them together starts a stretch too.
    if (!isInLockstep)
      stretch += llvm::count_if(run.waveOperations,
                                [&](const WaveOperation &one) { return one.order < access.order; });
    return tried
        .insert({stretch, access.buffer, access.offset.get(), access.guard.get(), access.bytes,
                 access.isWrite, access.isAtomic, value.get()})
        .second;
  }

  bool findAcrossIterations(const Loop &loop) {
    for (const Access *late : accesses)
      if (isInLoop(*late, loop) && !hasFence(late->order, loop.endOrder))
        for (const Access *early : accesses)
          if (isInLoop(*early, loop) && !hasFence(loop.firstOrder, early->order) &&
              tryPair(*late, *early, &loop))
            return true;
    return false;
  }

  /// What `access` and a barrier of `loop` both need of its counter: the loop's own test.
  Expr testOf(const Loop &loop, const Access &access) const {
    llvm::SmallVector<Expr, 8> parts = conjunctsOf(access.guard);
    llvm::erase_if(parts, [&](Expr part) {
      return !mentions(part, loop.counter) || part.op() != Op::IsNegative ||
             part.has(trait::Unreadable) || llvm::any_of(run.barriers, [&](const Barrier &barrier) {
               return isInLoop(barrier, loop) &&
                      !llvm::is_contained(conjunctsOf(barrier.guard), part);
             });
    });
    return allOf(parts);
  }

  /// Puts the second access into an iteration that no barrier parts from the first's. Returns what
  /// that asks of the first's, which is false if there is no telling.
  Expr alignIterations(const Access &first, const Access &second, const Loop *wrapped,
                       Substitution &forSecond) {
    Expr isAligned = 1;
    for (const Loop &loop : run.loops) {
      const bool isInner = wrapped && &loop != wrapped && loop.firstOrder >= wrapped->firstOrder &&
                           loop.endOrder <= wrapped->endOrder && &loop < wrapped;
      const bool isShared = isInLoop(first, loop) && isInLoop(second, loop) && !isInner;
      if (isInLoop(second, loop) && !hasFence(loop))
        forSecond.bind(loop.counter, otherCounter(loop.counter));
      else if (&loop == wrapped)
        forSecond.bind(loop.counter, loop.counter + 1);
      else if (isInLoop(second, loop) && !isShared)
        forSecond.bind(loop.counter, 0);
      if (!isInLoop(first, loop) || isShared || !hasFence(loop))
        continue;
      // Only the last iteration is not followed by the loop's own barrier.
      if (mentions(first.offset, loop.counter) ||
          llvm::any_of(conjunctsOf(first.guard), [&](Expr part) {
            return part.has(trait::Thread) && mentions(part, loop.counter);
          }))
        isAligned = isAligned && !Substitution(loop.counter, loop.counter + 1)(testOf(loop, first));
    }
    return isAligned;
  }

  Expr otherCounter(Expr counter) {
    Expr &other = otherCounters[counter];
    return other.exists() ? other : other = makeSymbol(*counter.symbol());
  }

  /// Returns whether a race between wavefronts was found.
  bool tryPair(const Access &first, const Access &second, const Loop *wrapped) {
    const bool isNew = first.buffer == second.buffer && (first.isWrite || second.isWrite) &&
                       !(first.isAtomic && second.isAtomic) &&
                       !isMeetingHarmless(first, second, !wrapped) && mayAskMore();
    Substitution iteration;
    const Expr isAligned = isNew && !isMeetingUpToData(run, first, second, !wrapped)
                               ? alignIterations(first, second, wrapped, iteration)
                               : Expr(0);
    if (isAligned.is(0))
      return false;
    const auto inSecond = [&](Expr expr) { return pair.second(iteration(expr)); };
    const Expr a = scenario(first.offset);
    const Expr b = inSecond(second.offset);
    Expr race = first.bytes == second.bytes && exactQuotient(a - b, first.bytes)
                    ? equal(a, b)
                    : a < b + second.bytes && b < a + first.bytes;
    if (race.is(0))
      return false;
    race = race && pair.exists() && scenario(isAligned && guards.lookup(&first)) &&
           inSecond(guards.lookup(&second));
    if (first.isWrite && second.isWrite && !first.isAtomic && !second.isAtomic) {
      const Expr one = identityOf(first.value);
      const Expr other = identityOf(second.value);
      if (!one.exists() || !other.exists()) {
        race = race && (one.exists() != other.exists() ? 1 : 0);
      } else if (!(one + other).has(trait::Unreadable) && !one.has(trait::Unreadable)) {
        race = race && !equal(scenario(one), inSecond(other));
      } else if (one == other) {
        race = race && pair.differOn(axesOfValue(first, one));
      }
    }
    const Expr t1 = pair.firstNumber();
    const Expr t2 = pair.secondNumber();
    const bool mayMeet = mayMeetBetween(first, second, wrapped);
    if (mayMeet)
      race = race && !equal(t1 / lanes, t2 / lanes);
    if (view.doubts(first.offset) || view.doubts(second.offset) ||
        scenario.dividesByZero(first.offset) || scenario.dividesByZero(second.offset) ||
        !asked.insert(race).second)
      return false;
    Solution solution = solver.solve(race && t1 < t2);
    if (!solution && &first != &second)
      solution = solver.solve(race && t1 > t2);
    if (!solution || (!wrapped && areForOtherData(first, second)))
      return false;
    if (const Solution apart = solver.solve(race && !equal(t1 / lanes, t2 / lanes))) {
      best = describe(first, second, apart, /*inOneWave=*/false);
      return true;
    }
    if (!best && !mayMeet)
      best = describe(first, second, solution, /*inOneWave=*/true);
    return false;
  }

  /// The two are in one round, and no data of the block gets it past the tests of both.
  bool areForOtherData(const Access &first, const Access &second) {
    llvm::SmallVector<Expr, 8> tests = conjunctsOf(first.guard);
    llvm::append_range(tests, conjunctsOf(second.guard));
    llvm::erase_if(tests, [](Expr test) {
      return !test.has(trait::Loaded) || test.has(trait::Thread) || isOfEarlierRound(test);
    });
    const bool isInOneRound = llvm::all_of(run.loops, [&](const Loop &loop) {
      return hasFence(loop) || !isInLoop(first, loop) || !isInLoop(second, loop);
    });
    return isInOneRound && solver.solve(scenario(allOf(tests))).isImpossible();
  }

  /// Whether the lanes of a wave may come together between the two. Any operation across them is
  /// taken to do that.
  bool mayMeetBetween(const Access &first, const Access &second, const Loop *wrapped) const {
    return llvm::any_of(run.waveOperations, [&](const WaveOperation &meeting) {
      const auto holdsMeeting = [&](const Loop &loop) {
        return isInLoop(meeting, loop) && (isInLoop(first, loop) || isInLoop(second, loop)) &&
               mentions(first.offset + second.offset, loop.counter);
      };
      return isInLockstep || wrapped || llvm::any_of(run.loops, holdsMeeting) ||
             (first.order < meeting.order && meeting.order < second.order);
    });
  }

  Finding describe(const Access &first, const Access &second, const Solution &solution,
                   bool inOneWave) {
    const Assignment values = scenario.with(solution.values);
    racing = {&first, &second};
    const bool secondLeads = second.isWrite;
    const Access &write = secondLeads ? second : first;
    const Access &other = secondLeads ? first : second;
    const std::string writer = secondLeads ? pair.secondText(values) : pair.firstText(values);
    const std::string partner = secondLeads ? pair.firstText(values) : pair.secondText(values);
    const int64_t element = valueAt(first.offset, values).value_or(0) /
                            elementBytesOf(launch, *first.buffer, first.bytes);
    const char *verb = other.isWrite ? "writes" : "reads";

    Finding finding = findingAt(*write.site, launch);
    finding.severity = inOneWave && isInLockstep ? Severity::Note : Severity::Warning;
    const bool needsData =
        (first.offset + second.offset + first.guard + second.guard).has(trait::Unreadable);
    finding.confidence = needsData || view.isStandIn() || launch.hasGuessedSizes
                             ? Confidence::Likely
                             : Confidence::Proven;
    finding.witness = witnessOf(launch, {first.offset, second.offset}, values);
    finding.message = formatv("two threads race on shared '{0}'", first.buffer->name);
    finding.explanation =
        formatv("{0}{1} writes element {2} and {3} {4} it, with no barrier between{5}",
                withClause(finding.witness), writer, element, partner, verb,
                !inOneWave     ? ""
                : isInLockstep ? "; both are in one wavefront, which runs in lockstep"
                               : "; both are in one warp, whose threads need not run in lockstep");
    finding.advice = &first == &second ? "let one thread write, or use an atomic operation"
                     : inOneWave && !isInLockstep ? "put __syncwarp() between the two accesses"
                                                  : "put __syncthreads() between the two accesses";
    if (&other != &write)
      finding.notes.insert(finding.notes.begin(),
                           {*other.site->place, formatv("{0} {1} it here", partner, verb)});
    finding.witness.emplace_back("first_thread", valueAt(pair.firstNumber(), values).value_or(0));
    finding.witness.emplace_back("second_thread", valueAt(pair.secondNumber(), values).value_or(0));
    finding.witness.emplace_back("element", element);
    finding.experiment = experimentOf(launch, values, write.site, write.buffer);
    if (finding.experiment) {
      finding.experiment->isWrite = true;
      for (const Access *access : {&write, &other})
        plantLoadedValues(solver, launch, *access, values, *finding.experiment);
    }
    return finding;
  }

  Solver &solver;
  const Launch &launch;
  const KernelRun &run;
  const LaunchView &view;
  const Scenario &scenario;
  ThreadPair pair;
  const Expr lanes;
  const bool isInLockstep;
  /// The orders of barriers, and of calls that may hold one.
  std::vector<unsigned> fences;
  std::vector<const Access *> accesses;
  llvm::DenseMap<const Access *, Expr> guards;
  llvm::DenseMap<Expr, Expr> otherCounters;
  llvm::DenseSet<Expr> asked;
  std::vector<Footprint> footprints;
  std::set<std::tuple<size_t, const Buffer *, const ExprNode *, const ExprNode *, int64_t, bool,
                      bool, const ExprNode *>>
      tried;
  std::optional<Finding> best;
  std::array<const Access *, 2> racing{};
};

/// The first race, and if that is between wavefronts, those that its barrier would leave.
std::vector<Finding> racesOf(RaceFinder &finder, Finding first) {
  constexpr size_t MaxRaces = 3;
  std::vector<Finding> races{std::move(first)};
  while (races.size() < MaxRaces && races.back().severity != Severity::Note) {
    finder.passOver();
    std::optional<Finding> next = finder.find();
    if (!next || next->severity == Severity::Note || finder.restsOnLoadedIndex() ||
        !finder.oversizedInputs().empty() || !finder.freeStrides().empty())
      break;
    races.push_back(std::move(*next));
  }
  return races;
}

std::vector<Finding> racesIn(CheckContext &context, const LaunchView &view,
                             const Scenario &scenario, Expr failing = {}) {
  constexpr int64_t Small = 8;
  constexpr int64_t Far = 1 << 14;
  RaceFinder finder(context, view, scenario, failing);
  std::optional<Finding> finding = finder.find();
  if (!finding)
    return {};
  const ExprSet oversized = finder.oversizedInputs();
  const ExprSet strides = finder.freeStrides();
  if (oversized.empty() && strides.empty())
    return racesOf(finder, std::move(*finding));
  Assignment inputs = view.lowering(scenario, oversized).inputs;
  for (const Expr input : oversized)
    if (!mentions(view.happens(), input))
      inputs[input] = std::min(Small, scenario.inputs.lookup(input));
  for (const Expr stride : strides)
    inputs[stride] = Far;
  const Scenario modest(inputs);
  RaceFinder again(context, view, modest, failing);
  finding = again.find();
  return finding ? racesOf(again, std::move(*finding)) : std::vector<Finding>();
}

} // namespace

void checkSharedRace(CheckContext &context) {
  std::set<Place> racyKernels;
  for (const LaunchView *given : context.kernelRuns()) {
    const KernelRun &run = *given->launch.run;
    if (run.sharedArrays.empty() || !(run.isComplete || hasNoHoles(run.skipped)) ||
        racyKernels.contains(*run.place))
      continue;
    const LaunchView *view = &context.forAnyUnknowns(*given);
    const Launch &launch = view->launch;
    const bool isBlockMadeUp =
        view->isShapeOpen() || given->launch.threadsPerBlock().has(trait::Unreadable);
    const bool hasKnownRows = isBlockMadeUp ||
                              (launch.block[1].value * launch.block[2].value).isConstant() ||
                              (axesUsedBy(run) & trait::thread(1)) != 0;
    if (!hasKnownRows || (isBlockMadeUp && !isForSeveralWaves(run, context.program.target)) ||
        view->scenarios().empty())
      continue;
    std::vector<Finding> worst;
    const auto isAcrossWaves = [](llvm::ArrayRef<Finding> races) {
      return !races.empty() && races.front().severity != Severity::Note;
    };
    const std::vector<Scenario> scenarios = raceScenariosFor(context, *view, isBlockMadeUp);
    for (const Scenario &scenario : scenarios) {
      std::vector<Finding> races = racesIn(context, *view, scenario);
      if (const std::optional<Scenario> wider = races.empty() || isAcrossWaves(races)
                                                    ? std::nullopt
                                                    : withWiderBlock(context, *view, scenario))
        if (std::vector<Finding> more = racesIn(context, *view, *wider); isAcrossWaves(more))
          races = std::move(more);
      if (worst.empty() || isAcrossWaves(races))
        worst = std::move(races);
      if (isAcrossWaves(worst))
        break;
    }
    for (const Expr test : scenarios.empty() ? ExprSet() : testsThatSkipBarriers(*launch.run))
      if (!isAcrossWaves(worst))
        if (std::vector<Finding> races = racesIn(context, *view, scenarios.front(), test);
            isAcrossWaves(races)) {
          races.front().confidence = Confidence::Likely;
          races.front().notes.push_back({*barrierUnder(*launch.run, test).site->place,
                                         "the data can make the block skip this barrier"});
          worst = {std::move(races.front())};
        }
    if (isAcrossWaves(worst))
      racyKernels.insert(*launch.run->place);
    for (Finding &race : worst) {
      deferToLaunch(race, launch);
      context.report("shared-race", std::move(race));
    }
  }
}

} // namespace dcu
