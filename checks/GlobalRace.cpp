// `global-race`: two threads use one element of global memory, one of them to write, and nothing
// orders them. Only collisions that do not hang on the choice of an input are looked for: a stride
// that is too small is more often the witness's fault than the program's.

#include "analysis/solver/BoxSearch.h"
#include "analysis/solver/Linear.h"
#include "checks/Checks.h"
#include "checks/support/Crowding.h"
#include "checks/support/DataTests.h"
#include "checks/support/Evidence.h"
#include "checks/support/GridPair.h"
#include "checks/support/Lanes.h"
#include "checks/support/RacingAccesses.h"
#include "checks/support/Staging.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using llvm::formatv;

/// Pairs of accesses that one launch is asked about, for each kind of race.
constexpr unsigned MaxQuestions = 32;
/// Pairs that are looked at, most of which need no question.
constexpr unsigned MaxPairs = 2048;
/// Accesses that are tried as the partner of a write, most of which are of no kind that races.
constexpr unsigned MaxPartners = 64 * MaxPairs;

constexpr Traits Chosen = trait::Input | trait::HostCounter;

/// Most questions here have no solution, and Z3 would spend its time on a proof that no one needs.
Solution witnessFor(Expr race) {
  constexpr unsigned QuickBoxes = 24;
  constexpr unsigned MostBoxes = 3000;
  BoxSearch search(race);
  const Solution quick = search.run(QuickBoxes);
  return quick.verdict != Solution::Verdict::Undecided || isLinearlyImpossible(race)
             ? quick
             : search.run(MostBoxes);
}

bool isGlobal(const Buffer &buffer) {
  return !buffer.isShared() && buffer.kind != Buffer::Kind::Local &&
         buffer.kind != Buffer::Kind::Surface && !buffer.isEither;
}

/// The first of the pair is the thread that writes. The inputs go in when a question is asked.
class RaceFinder {
public:
  RaceFinder(CheckContext &context, const LaunchView &view)
      : context(context), view(view), launch(view.launch), run(*launch.run),
        usual(crowdedScenarioOf(view)), pair(launch, context.program.target.wavefront) {
    for (const Access &access : run.accesses) {
      if (access.isWrite)
        written.insert(access.buffer);
      hasAtomics |= access.isAtomic;
    }
    const unsigned firstWait = pair.findFirstWait();
    for (const Access &access : run.accesses)
      if (access.order < firstWait && isCandidate(access))
        accesses.push_back(&access);
  }

  /// The first race of each kind, as each has a remedy of its own.
  std::vector<Finding> find() {
    std::vector<Finding> findings;
    const auto keep = [&](std::optional<Finding> finding) {
      asked.clear();
      if (finding)
        findings.push_back(std::move(*finding));
    };
    keep(findAtOneWrite());
    if (findings.empty() && !view.isShapeOpen())
      keep(findCrowdedUpdate());
    if (findings.empty())
      keep(findPair(&RaceFinder::isReadOfWrite));
    // With no launch, one element is all that threads are known to share, and only those of
    // different blocks if the kernel tells its blocks apart.
    if (view.isShapeOpen())
      llvm::erase_if(accesses, [&](const Access *access) {
        return !access->offset.isConstant() || (usedAxes & trait::block(0)) == 0;
      });
    keep(findPair(&RaceFinder::isLostStore));
    keep(findPair(&RaceFinder::isReadOfRunningTotal));
    return findings;
  }

private:
  bool mayHaveChanged(Expr expr) const {
    const ExprSet unknowns = unknownsBehind(expr);
    return llvm::any_of(written,
                        [&](const Buffer *buffer) { return hasLoadFrom(unknowns, *buffer); });
  }

  /// Whether all that cannot be read of `offset` is one for a block, as the start of its segment
  /// is.
  bool isReadableInBlock(Expr offset) const {
    return !mayHaveChanged(offset) &&
           llvm::all_of(symbolsIn(offset, trait::Unreadable), [](Expr value) {
             return !value.has(trait::Unknown | trait::Thread | trait::DeviceCounter);
           });
  }

  /// Whether a loop moves `access` as far as a count says that the kernel may have stored itself.
  bool isLimitedByOwnStore(const Access &access) const {
    return llvm::any_of(conjunctsOf(access.guard), [&](Expr test) {
      return mayHaveChanged(test) &&
             llvm::any_of(symbolsIn(test, trait::DeviceCounter),
                          [&](Expr counter) { return mentions(access.offset, counter); });
    });
  }

  /// Code out of view comes right before it and right after it, as a lock's does.
  bool mayBeUnderLock(const Access &access) const {
    const auto after = llvm::upper_bound(run.opaqueCallOrders, access.order);
    return after != run.opaqueCallOrders.begin() && after != run.opaqueCallOrders.end() &&
           llvm::all_of(run.accesses, [&](const Access &other) {
             return other.order < *std::prev(after) || other.order > *after ||
                    other.buffer == access.buffer || !isGlobal(*other.buffer);
           });
  }

  bool isCandidate(const Access &access) const {
    const Buffer &buffer = *access.buffer;
    // With an atomic counter, a value in memory may say which block comes last.
    return written.contains(&buffer) && isGlobal(buffer) && isReadableInBlock(access.offset) &&
           !guardOf(access).is(0) && !(hasAtomics && mayHaveChanged(access.guard)) &&
           !isLimitedByOwnStore(access) && !mayBeUnderLock(access) &&
           !usual.dividesByZero(access.offset) && !view.doubts(access.offset + access.guard);
  }

  static bool isPlain(const Access &access) { return !access.isAtomic && !access.isVolatile; }

  bool hasReadBefore(const Access &write, llvm::function_ref<bool(const Access &)> accept) const {
    return llvm::any_of(accesses, [&](const Access *read) {
      return !read->isWrite && read->order < write.order && read->buffer == write.buffer &&
             read->offset == write.offset && accept(*read);
    });
  }

  /// Whether `write` is computed from its own element, as in `x[0] += y`.
  bool isUpdate(const Access &write) const {
    const bool counts = countsInPlace(write);
    return hasReadBefore(write, [&](const Access &read) {
      return counts ||
             (read.site->place->line == write.site->place->line &&
              (!write.guard.has(trait::Unreadable) || *read.site->place == *write.site->place));
    });
  }

  /// Whether each thread compares the element with its own data first, as for a maximum.
  bool isTestedFirst(const Access &write) const {
    return hasReadBefore(write, [&](const Access &read) {
      ExprSet tests = unreadableTestsOf(write);
      tests.set_subtract(unreadableTestsOf(read));
      return tests.size() == 1 && tests[0].has(trait::Position) && testsOnlyData(tests[0]) &&
             (!tests[0].has(trait::Loaded) ||
              (tests[0].op() == Op::IsNegative &&
               hasLoadFrom(symbolsIn(tests[0], trait::Loaded), *write.buffer)));
    });
  }

  std::optional<Finding> findAtOneWrite() {
    for (const Access *write : accesses)
      if (write->isWrite && isPlain(*write) && !write->offset.has(trait::Unreadable))
        for (const auto check : {&RaceFinder::checkWrite, &RaceFinder::checkBlockResult})
          if (std::optional<Finding> finding = (this->*check)(*write))
            return finding;
    return std::nullopt;
  }

  /// The axes along which blocks differ in `write`'s value, if each block's threads have worked
  /// that out together from data of their own.
  Traits axesOfBlockResult(const Access &write) const {
    if (!write.value.exists() || write.guard.has(trait::Unreadable))
      return 0;
    const bool followsShuffle = llvm::any_of(run.waveOperations, [&](const WaveOperation &one) {
      return one.order < write.order && one.isShuffle();
    });
    Traits pooled = followsShuffle ? write.value.traits() : 0;
    Traits read = 0;
    const ExprSet unknowns = unknownsBehind(write.value);
    for (const Access &earlier : run.accesses) {
      if (earlier.order >= write.order)
        continue;
      if (earlier.value.exists() && earlier.buffer->isShared() &&
          hasLoadFrom(unknowns, *earlier.buffer))
        pooled |= earlier.value.traits();
      if (!earlier.isWrite && isGlobal(*earlier.buffer) && !earlier.offset.has(trait::Unknown) &&
          earlier.offset.has(trait::Thread))
        read |= earlier.offset.traits();
    }
    return pooled & read & trait::Block & ~write.offset.traits();
  }

  std::optional<Finding> checkBlockResult(const Access &write) {
    const Traits axes = view.isShapeOpen() ? 0 : axesOfBlockResult(write);
    const std::optional<Assignment> values =
        axes == 0 ? std::nullopt
                  : ask(write, write, pair.differOn(axes) && pair.agreeIn(write.offset));
    if (!values)
      return std::nullopt;
    Finding finding = describe(write, write, *values);
    finding.advice = "use an atomic operation, or give each block an element of its own";
    return finding;
  }

  std::optional<Finding> checkWrite(const Access &write) {
    const bool updates = isUpdate(write);
    const bool isTested = isTestedFirst(write);
    const bool isOfOwnData = write.value.exists() && isOfData(write.value);
    // The data may let just one thread through, or give all of them one value.
    const bool hasOwnValue =
        isOfOwnData &&
        (isTested || !(write.guard.has(trait::Unreadable) && write.guard.has(trait::Position)));
    const Traits axes = updates       ? trait::Position
                        : hasOwnValue ? write.value.traits() & trait::Position
                                      : 0;
    if (axes == 0 || (view.isShapeOpen() && !updates && !isTested))
      return std::nullopt;
    Expr collide = pair.differOn(axes);
    if (!updates)
      collide = collide && loadsDiffer(write.value);
    // A loop with a barrier may give each thread a turn.
    for (const Loop &loop : run.loops)
      if (isInLoop(write, loop) && pair.hasBarrier(loop.firstOrder, loop.endOrder))
        collide = collide && equal(loop.counter, pair.other(loop.counter));
    for (const Expr threads : pairsToTry(write, updates))
      if (const std::optional<Assignment> values = ask(write, write, collide && threads)) {
        Finding finding = describe(write, write, *values);
        finding.advice = updates || isTested
                             ? "use an atomic operation, or give each thread an element of its own"
                             : "let one thread write, or give each thread an element of its own";
        return finding;
      }
    return std::nullopt;
  }

  /// With no launch, only an index that picks its own data shows that a thread has a neighbour.
  llvm::SmallVector<Expr, 4> neighboursAt(const Access &write) {
    Expr all = write.offset + write.guard;
    for (const Expr index : llvm::concat<const Expr>(run.threadIndex, run.blockIndex))
      all = all + index;
    llvm::SmallVector<Expr, 4> pairs;
    for (const Expr index : llvm::concat<const Expr>(run.threadIndex, run.blockIndex))
      if (index.has(usedAxes) && (!write.offset.has(index.traits()) || index == run.threadIndex[0]))
        pairs.push_back(pair.agreeIn(all, index) && pair.agreeInFactors(write.offset));
    return pairs;
  }

  /// An update whose index is data, by more threads than there are elements for it to name.
  std::optional<Finding> findCrowdedUpdate() {
    const unsigned firstWait = pair.findFirstWait();
    for (const Access &write : run.accesses) {
      if (!write.isWrite || !isPlain(write) || !isGlobal(*write.buffer) ||
          write.order >= firstWait || !write.offset.has(trait::Unreadable) ||
          !isOfData(write.offset) || !write.offset.has(trait::Thread) ||
          write.guard.has(trait::Unreadable) || view.doubts(write.guard) ||
          llvm::none_of(run.accesses, [&](const Access &read) {
            return !read.isWrite && read.buffer == write.buffer && read.offset == write.offset &&
                   *read.site->place == *write.site->place;
          }))
        continue;
      const std::optional<int64_t> elements = elementsIfCrowded(view, usual, write);
      if (!elements)
        continue;
      Finding finding = findingAt(*write.site, launch);
      finding.confidence = Confidence::Proven;
      finding.witness = witnessOf(launch, write.guard, usual.inputs);
      finding.message = formatv("two threads race on '{0}'", nameIn(launch, *write.buffer));
      finding.explanation = formatv("{0}more than {1} threads update at most {1} elements",
                                    withClause(finding.witness), *elements);
      finding.advice = "use an atomic operation, or give each thread an element of its own";
      finding.witness.emplace_back("elements", *elements);
      return finding;
    }
    return std::nullopt;
  }

  /// Holds for the spare threads of a grid that is rounded up from the length of a row, where the
  /// guard tests the flat index. They take the first elements of the next row.
  Expr isPastRow(const Access &write) const {
    const bool testsFlatIndex = llvm::any_of(conjunctsOf(write.guard), [](Expr test) {
      return test.op() == Op::IsNegative && test.has(trait::block(0)) && test.has(trait::block(1));
    });
    if (!testsFlatIndex)
      return 0;
    for (const Rounding &rounding : roundingsIn(launch.grid[0].derivation))
      if (rounding.direction == Rounding::Direction::Up &&
          coefficientOf(write.offset, run.threadIndex[1]) ==
              rounding.extent * coefficientOf(write.offset, run.threadIndex[0]))
        return run.blockIndex[0] * launch.block[0].value + run.threadIndex[0] >= rounding.extent;
    return 0;
  }

  /// Threads that meet whatever the inputs are: those that differ in nothing that the index uses,
  /// those that run into the next row, and neighbours whose difference a division drops.
  llvm::SmallVector<Expr, 4> pairsToTry(const Access &write, bool updates) {
    if (view.isShapeOpen())
      return neighboursAt(write);
    if (!write.offset.has(Chosen))
      return {1};
    llvm::SmallVector<Expr, 4> pairs{pair.agreeIn(write.offset), isPastRow(write)};
    if (!updates || !testsDivisibility(write.offset, trait::Position))
      return pairs;
    for (const Expr index : symbolsIn(write.offset, trait::Position))
      pairs.push_back(pair.agreeIn(write.offset, index) && pair.agreeInFactors(write.offset));
    // The grid says how often a remainder by one of its own sizes comes round.
    if (llvm::set_is_subset(inputsIn(write.offset), view.shapingInputs()))
      pairs.push_back(pair.agreeInFactors(write.offset));
    return pairs;
  }

  /// Whether the two threads compute `value` from different places.
  Expr loadsDiffer(Expr value) {
    Expr differ = 0;
    ExprSet parts;
    parts.insert(value);
    for (size_t next = 0; next < parts.size(); ++next) {
      const Expr part = parts[next];
      if (!part.has(trait::Unreadable))
        differ = differ || !equal(part, pair.other(part));
      for (const Expr unknown : symbolsIn(part, trait::Unreadable))
        parts.insert_range(unknown.symbol()->sources);
    }
    return differ;
  }

  bool isReadOfWrite(const Access &write, const Access &read) const {
    // A flag that some data raises may be polled, to leave early.
    const bool mayBePolled =
        write.guard.has(trait::Unreadable) && !write.offset.has(trait::Varying);
    // With no launch, a kernel that has barriers may be meant for one block.
    const bool expectsGrid =
        !view.isShapeOpen() ||
        (run.barriers.empty() && (write.offset + read.offset + write.guard).has(trait::block(0)) &&
         !(write.offset - read.offset).has(trait::Unreadable) &&
         llvm::set_is_subset(inputsIn(write.offset - read.offset), view.shapingInputs()));
    return !read.isWrite && isPlain(write) && isPlain(read) && !mayBePolled && expectsGrid;
  }

  /// Whether `write` can wipe out what `partner` has added or flagged.
  bool isLostStore(const Access &write, const Access &partner) const {
    const auto isConstant = [](Expr value) { return value.exists() && value.isConstant(); };
    return !write.isAtomic && !write.guard.has(trait::Unreadable) &&
           (partner.accumulates || (write.order < partner.order && isConstant(write.value) &&
                                    isConstant(partner.value) && write.value != partner.value));
  }

  /// Whether `read` takes what atomics are still adding to for final, or for a free slot. To look
  /// first, and spare an atomic, is harmless.
  bool isReadOfRunningTotal(const Access &atomic, const Access &read) const {
    if (!atomic.accumulates || read.isWrite || !isPlain(read))
      return false;
    const auto takesSlot = [&](const Access &store) {
      return store.isWrite && !store.isAtomic && read.order < store.order &&
             store.order < atomic.order &&
             hasLoadFrom(symbolsIn(store.offset, trait::Loaded), *read.buffer);
    };
    const auto isLaterAtomic = [&](const Access &later) {
      return later.isAtomic && later.buffer == read.buffer && later.order > read.order;
    };
    return llvm::none_of(run.accesses, isLaterAtomic) ||
           (read.offset == atomic.offset && llvm::any_of(run.accesses, takesSlot));
  }

  std::optional<Finding> findPair(bool (RaceFinder::*isOfKind)(const Access &, const Access &)
                                      const) {
    unsigned pairs = 0;
    unsigned partners = 0;
    for (const Access *write : accesses)
      for (const Access *partner : accesses) {
        if (!write->isWrite)
          break;
        if (asked.size() >= MaxQuestions || pairs == MaxPairs || ++partners > MaxPartners)
          return std::nullopt;
        if (partner->buffer != write->buffer || write->buffer->isInterchanged ||
            !(this->*isOfKind)(*write, *partner))
          continue;
        ++pairs;
        if (std::optional<Finding> finding = checkPair(*write, *partner))
          return finding;
      }
    return std::nullopt;
  }

  /// Whether the inputs in the offsets are sizes of the data, which the threads are held to.
  bool usesOnlySizes(const Access &write, const Access &partner) const {
    ExprSet sizes = view.shapingInputs();
    sizes.set_union(inputsIn(write.guard && partner.guard));
    return !write.offset.has(trait::HostCounter) && !partner.offset.has(trait::HostCounter) &&
           llvm::set_is_subset(inputsIn(write.offset), sizes) &&
           llvm::set_is_subset(inputsIn(partner.offset), sizes) && view.scenarios().size() > 1;
  }

  /// When nothing orders the two threads. False if the data may keep them from meeting.
  Expr unordered(const Access &write, const Access &partner) {
    if (pair.mayBeOrderedUnseen(write, partner) ||
        (write.offset - partner.offset).has(trait::Unreadable))
      return 0;
    const ExprSet ofWrite = unreadableTestsOf(write);
    const ExprSet ofPartner = unreadableTestsOf(partner);
    // Data that lets a thread make an atomic gives it no claim on the element.
    const bool isFree =
        ofWrite.empty() || ofPartner.empty() || (write.isAtomic && ofWrite == ofPartner);
    if (isFree && !write.offset.has(trait::Unreadable))
      return pair.differOn(trait::Block) || pair.unorderedInBlock(write, partner);
    const bool goTogether =
        (llvm::set_is_subset(ofWrite, ofPartner) || llvm::set_is_subset(ofPartner, ofWrite)) &&
        llvm::none_of(llvm::concat<const Expr>(ofWrite, ofPartner),
                      [](Expr test) { return test.has(trait::Thread); });
    return isFree || goTogether ? pair.unorderedInBlock(write, partner) : 0;
  }

  std::optional<Finding> checkPair(const Access &write, const Access &partner) {
    const bool isFixed = !(write.offset - partner.offset).has(Chosen);
    if (!isFixed && !usesOnlySizes(write, partner))
      return std::nullopt;
    Expr apart = unordered(write, partner);
    // Threads that all make one plain write are `checkWrite`'s.
    if (write.offset == partner.offset && !write.isAtomic && !partner.isAtomic)
      apart = apart && pair.other(!guardOf(write));
    // Rows whose length is an input meet only by the witness's choice of it.
    if (isFixed)
      for (const Term term : termsOf(write.offset))
        if (term.atom.has(Chosen) &&
            !llvm::set_is_subset(inputsIn(term.atom), inputsIn(launch.threadsPerBlock())))
          apart = apart && pair.agreeInFactors(term.atom);
    const std::optional<Assignment> values = ask(write, partner, apart);
    if (!values || (!isFixed && llvm::any_of(view.scenarios(), [&](const Scenario &scenario) {
          return !context.solver.solve(scenario(raceOf(write, partner, apart)));
        })))
      return std::nullopt;
    Finding finding = describe(write, partner, *values);
    finding.advice = adviceFor(write, partner, valueAt(pair.differOn(trait::Block), *values) == 0);
    finding.notes.insert(
        finding.notes.begin(),
        {*partner.site->place, partner.isWrite ? "it is written here too" : "it is read here"});
    return finding;
  }

  const char *adviceFor(const Access &write, const Access &partner, bool isInOneBlock) const {
    if (write.isAtomic && partner.order < write.order)
      return "use the value that the atomic operation returns";
    if (isInOneBlock && !run.barriers.empty() && !partner.isWrite && !write.isAtomic)
      return "put __syncthreads() between the two accesses";
    if (partner.isWrite)
      return "set the first value before the launch";
    return run.barriers.empty() && !write.isAtomic
               ? "write to another buffer than the one that is read"
               : "a barrier holds only within a block: split the kernel into two launches";
  }

  Expr raceOf(const Access &write, const Access &partner, Expr condition) {
    return condition && equal(write.offset, pair.other(partner.offset)) && view.isThread() &&
           guardOf(write) && pair.other(view.isThread() && guardOf(partner));
  }

  std::optional<Assignment> ask(const Access &write, const Access &partner, Expr condition) {
    const Expr race = condition.is(0) ? condition : usual(raceOf(write, partner, condition));
    if (race.is(0) || asked.size() == MaxQuestions || !asked.insert(race).second)
      return std::nullopt;
    const Solution solution = witnessFor(race);
    return solution ? std::optional(usual.with(solution.values)) : std::nullopt;
  }

  Finding describe(const Access &write, const Access &partner, const Assignment &values) {
    const auto numberOf = [&](Expr expr) { return valueAt(expr, values).value_or(0); };
    const Expr thread = launch.rankOf(run.threadIndex);
    const Expr block =
        (run.blockIndex[2] * launch.grid[1].value + run.blockIndex[1]) * launch.grid[0].value +
        run.blockIndex[0];
    const int64_t element =
        numberOf(write.offset) / elementBytesOf(launch, *write.buffer, write.bytes);
    Finding finding = findingAt(*write.site, launch);
    finding.confidence = (write.guard && partner.guard).has(trait::Unreadable) || view.isShapeOpen()
                             ? Confidence::Likely
                             : Confidence::Proven;
    finding.witness = witnessOf(launch, write.offset, values);
    finding.message = formatv("two threads race on '{0}'", nameIn(launch, *write.buffer));
    finding.explanation =
        formatv("{0}thread {1} of block {2} writes element {3}, and thread {4} of block {5} {6} it",
                withClause(finding.witness), numberOf(thread), numberOf(block), element,
                numberOf(pair.other(thread)), numberOf(pair.other(block)),
                partner.isWrite ? "writes" : "reads");
    finding.witness.emplace_back("element", element);
    // The simulator lets any read of what atomics update pass.
    if (!write.isAtomic)
      finding.experiment = experimentOf(launch, values, write.site, write.buffer);
    if (finding.experiment) {
      finding.experiment->isWrite = true;
      for (const Access *access : {&write, &partner})
        plantLoadedValues(context.solver, launch, *access, values, *finding.experiment);
    }
    return finding;
  }

  CheckContext &context;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
  const Scenario usual;
  GridPair pair;
  llvm::SmallSetVector<const Buffer *, 8> written;
  bool hasAtomics = false;
  const Traits usedAxes = axesInAddressesOf(run);
  std::vector<const Access *> accesses;
  llvm::DenseSet<Expr> asked;
};

} // namespace

void checkGlobalRace(CheckContext &context) {
  std::set<Place> racyKernels;
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    if (!hasNoHoles(run.skipped) || racyKernels.contains(*run.place) || view->scenarios().empty())
      continue;
    for (Finding &finding : RaceFinder(context, *view).find()) {
      racyKernels.insert(*run.place);
      context.report("global-race", std::move(finding));
    }
  }
}

} // namespace dcu
