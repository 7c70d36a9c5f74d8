// `global-race`: two threads use one element of global memory, one of them to write, and nothing
// orders them. Only collisions that do not hang on the choice of an input are looked for: a stride
// that is too small is more often the witness's fault than the program's.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using llvm::formatv;

/// Pairs of accesses that one launch is asked about.
constexpr unsigned MaxQuestions = 24;

class RaceFinder {
public:
  RaceFinder(CheckContext &context, const LaunchView &view)
      : context(context), view(view), launch(view.launch), run(*launch.run),
        scenario(view.scenarios().front()) {
    for (const Expr index : llvm::concat<const Expr>(run.threadIndex, run.blockIndex))
      if (index.symbol())
        toOther.bind(index, makeSymbol(*index.symbol()));
    for (const Loop &loop : run.loops)
      toOther.bind(loop.counter, makeSymbol(*loop.counter.symbol()));
    for (const Access &access : run.accesses)
      if (isCandidate(access))
        accesses.push_back(&access);
  }

  std::optional<Finding> find() {
    for (const Access *write : accesses)
      if (std::optional<Finding> finding = write->isWrite ? checkWrite(*write) : std::nullopt)
        return finding;
    // Code out of view, or an atomic with its fence, may be a barrier across the grid.
    if (!run.opaqueCallOrders.empty())
      return std::nullopt;
    for (const Access *write : accesses)
      for (const Access *read :
           write->isWrite ? llvm::ArrayRef(accesses) : llvm::ArrayRef<const Access *>())
        if (std::optional<Finding> finding = checkPair(*write, *read))
          return finding;
    return std::nullopt;
  }

private:
  bool isCandidate(const Access &access) const {
    const Buffer &buffer = *access.buffer;
    return !buffer.isShared() && buffer.kind != Buffer::Kind::Local &&
           buffer.kind != Buffer::Kind::Surface && !buffer.isEither && !access.isAtomic &&
           !access.isVolatile && !access.offset.has(trait::Unreadable) &&
           !guardForSomeData(access.guard).is(0) && !view.doubts(access.offset + access.guard);
  }

  Expr other(Expr expr) { return toOther(scenario(expr)); }
  Expr differOn(Traits axes) {
    Expr differ = 0;
    for (const Expr index : llvm::concat<const Expr>(run.threadIndex, run.blockIndex))
      if (index.has(axes))
        differ = differ || !equal(index, other(index));
    return differ;
  }

  /// The read of the same element that `write` is computed from, as in `x[0] += y`.
  const Access *readBehind(const Access &write) const {
    for (const Access *read : accesses)
      if (!read->isWrite && read->order < write.order && read->buffer == write.buffer &&
          read->offset == write.offset && read->site->place->line == write.site->place->line &&
          (!write.guard.has(trait::Unreadable) || *read->site->place == *write.site->place))
        return read;
    return nullptr;
  }

  std::optional<Finding> checkWrite(const Access &write) {
    const bool updates = readBehind(write) != nullptr;
    // The data may let just one thread through, or give all of them one value.
    const bool hasOwnValue =
        write.value.exists() && isOfData(write.value) &&
        !(write.guard.has(trait::Unreadable) && write.guard.has(trait::Position));
    const Traits axes = updates       ? trait::Position
                        : hasOwnValue ? write.value.traits() & trait::Position
                                      : 0;
    // With an atomic counter, a value in shared memory may say which block comes last.
    if (axes == 0 || (write.guard.has(trait::Unreadable) &&
                      llvm::any_of(run.accesses, std::mem_fn(&Access::isAtomic))))
      return std::nullopt;
    Expr collide = differOn(axes);
    if (write.offset.has(trait::Input | trait::HostCounter))
      for (const Expr symbol : symbolsIn(write.offset, trait::Varying))
        collide = collide && equal(symbol, other(symbol));
    if (!updates && !write.value.has(trait::Unreadable))
      collide = collide && !equal(scenario(write.value), other(write.value));
    else if (!updates)
      collide = collide && loadsDiffer(write.value);
    // A loop with a barrier may give each thread a turn.
    for (const Loop &loop : run.loops)
      if (isInLoop(write, loop) && hasBarrierIn(loop))
        collide = collide && equal(loop.counter, other(loop.counter));
    return ask(write, write, collide, updates);
  }

  /// Whether the two threads compute `value` from different places.
  Expr loadsDiffer(Expr value) {
    Expr differ = 0;
    ExprSet parts;
    parts.insert(value);
    for (size_t next = 0; next < parts.size(); ++next) {
      const Expr part = parts[next];
      if (!part.has(trait::Unreadable))
        differ = differ || !equal(scenario(part), other(part));
      for (const Expr unknown : symbolsIn(part, trait::Unreadable))
        parts.insert_range(unknown.symbol()->sources);
    }
    return differ;
  }

  bool hasBarrierIn(const Loop &loop) const {
    return llvm::any_of(run.barriers,
                        [&](const Barrier &barrier) { return isInLoop(barrier, loop); });
  }

  std::optional<Finding> checkPair(const Access &write, const Access &read) {
    if (read.isWrite || read.buffer != write.buffer || write.buffer->isInterchanged ||
        read.offset == write.offset || (write.guard + read.guard).has(trait::Unreadable))
      return std::nullopt;
    const bool isFixed = (write.offset - read.offset).isConstant() ||
                         !(write.offset.has(trait::Input | trait::HostCounter) ||
                           read.offset.has(trait::Input | trait::HostCounter));
    if (!isFixed)
      return std::nullopt;
    const int64_t lanes = context.program.target.wavefront;
    const Expr wave = launch.rankOf(run.threadIndex) / lanes;
    // With a barrier in the kernel, only threads of different blocks are sure to be unordered.
    Expr apart = differOn(trait::Block);
    if (run.barriers.empty())
      apart = apart || !equal(scenario(wave), other(wave));
    // Rows whose length is an input meet only by the witness's choice of it.
    if (write.offset.has(trait::Input))
      for (const Expr symbol : symbolsIn(write.offset, trait::Varying))
        if (coefficientOf(write.offset, symbol).has(trait::Input))
          apart = apart && equal(symbol, other(symbol));
    return ask(write, read, apart, /*updates=*/false);
  }

  std::optional<Finding> ask(const Access &write, const Access &partner, Expr condition,
                             bool updates) {
    const Expr race = condition && equal(scenario(write.offset), other(partner.offset)) &&
                      scenario(view.isThread() && guardForSomeData(write.guard)) &&
                      other(view.isThread() && guardForSomeData(partner.guard));
    if (race.is(0) || asked.size() == MaxQuestions || !asked.insert(race).second)
      return std::nullopt;
    const Solution solution = context.solver.solve(race);
    return solution
               ? std::optional(describe(write, partner, scenario.with(solution.values), updates))
               : std::nullopt;
  }

  Finding describe(const Access &write, const Access &partner, const Assignment &values,
                   bool updates) {
    const auto numberOf = [&](Expr expr) { return valueAt(expr, values).value_or(0); };
    const Expr thread = launch.rankOf(run.threadIndex);
    const Expr block =
        (run.blockIndex[2] * launch.grid[1].value + run.blockIndex[1]) * launch.grid[0].value +
        run.blockIndex[0];
    const int64_t element =
        numberOf(write.offset) / elementBytesOf(launch, *write.buffer, write.bytes);
    Finding finding = findingAt(*write.site, launch);
    finding.confidence =
        write.guard.has(trait::Unreadable) ? Confidence::Likely : Confidence::Proven;
    finding.witness = witnessOf(launch, write.offset, values);
    finding.message = formatv("two threads race on '{0}'", nameIn(launch, *write.buffer));
    finding.explanation = formatv(
        "{0}thread {1} of block {2} writes element {3}, and thread {4} of block {5} {6} it",
        withClause(finding.witness), numberOf(thread), numberOf(block), element,
        numberOf(other(thread)), numberOf(other(block)), partner.isWrite ? "writes" : "reads");
    if (&write == &partner)
      finding.advice = updates
                           ? "use an atomic operation, or give each thread an element of its own"
                           : "let one thread write, or give each thread an element of its own";
    else
      finding.advice =
          run.barriers.empty()
              ? "write to another buffer than the one that is read"
              : "a barrier holds only within a block: split the kernel into two launches";
    if (&write != &partner)
      finding.notes.insert(finding.notes.begin(), {*partner.site->place, "it is read here"});
    finding.witness.emplace_back("element", element);
    finding.experiment = experimentOf(launch, values, write.site, write.buffer);
    if (finding.experiment)
      finding.experiment->isWrite = true;
    return finding;
  }

  CheckContext &context;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
  const Scenario &scenario;
  Substitution toOther;
  std::vector<const Access *> accesses;
  llvm::DenseSet<Expr> asked;
};

} // namespace

void checkGlobalRace(CheckContext &context) {
  std::set<Place> racyKernels;
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    if (view->isStandIn() || !run.skipped.empty() || racyKernels.contains(*run.place) ||
        view->scenarios().empty())
      continue;
    if (std::optional<Finding> finding = RaceFinder(context, *view).find()) {
      racyKernels.insert(*run.place);
      context.report("global-race", std::move(*finding));
    }
  }
}

} // namespace dcu
