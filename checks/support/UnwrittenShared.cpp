#include "checks/support/UnwrittenShared.h"

#include "checks/support/Evidence.h"
#include "checks/support/FirstReads.h"
#include "checks/support/LaneGroups.h"
#include "checks/support/Lanes.h"
#include "checks/support/MadeUpBlock.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "uninitialized-read";
/// Different reads of shared memory that one launch is asked about.
constexpr unsigned MaxSharedReads = 8;

/// With no store to it at all, the shape of the launch does not matter.
void checkNeverWritten(CheckContext &context, const LaunchView &view) {
  const KernelRun &run = *view.launch.run;
  for (const Access &read : run.accesses) {
    // All dynamic arrays start at one place.
    const auto isOfArray = [&](const Access &other) {
      return other.buffer == read.buffer || (other.buffer->kind == Buffer::Kind::DynamicShared &&
                                             read.buffer->kind == Buffer::Kind::DynamicShared);
    };
    if (!read.buffer->isShared() ||
        !(read.accumulates || (!read.isWrite && isInUpdate(run, read))) ||
        llvm::any_of(run.accesses, [&](const Access &write) {
          return isOfArray(write) && !reads(write) && !isInUpdate(run, write);
        }))
      continue;
    const Scenario &scenario = view.scenarios().front();
    const Solution thread = context.solver.solve(
        scenario(view.isThread() && guardOfFirstRead(read, /*isUpdate=*/true)));
    if (!thread)
      continue;
    Finding finding = findingAt(*read.site, view.launch);
    finding.confidence = Confidence::Proven;
    finding.message = formatv("'{0}' is updated before anything has written it", read.buffer->name);
    finding.explanation = "shared memory starts with whatever an earlier block left there";
    finding.advice = "clear it first, with a barrier before the updates";
    finding.witness = witnessOf(view.launch, {}, scenario.with(thread.values));
    finding.experiment =
        experimentOf(view.launch, scenario.with(thread.values), read.site, read.buffer);
    return context.report(Name, std::move(finding));
  }
}

class SharedCheck {
public:
  /// With `full`, only elements count that the first block of that scenario writes.
  SharedCheck(CheckContext &context, const LaunchView &view, const Scenario &scenario,
              const Scenario *full = nullptr)
      : context(context), view(view), run(*view.launch.run), scenario(scenario), full(full) {}

  /// Returns whether it has reported.
  bool check() {
    llvm::DenseSet<std::pair<Expr, Expr>> asked;
    llvm::DenseSet<const Buffer *> reported;
    std::vector<BlockLanes> blocks = BlockLanes::atEnds(view, scenario);
    if (full && blocks.size() > 1)
      blocks.pop_back();
    for (const Access &read : run.accesses) {
      if (!read.buffer->isShared() || !reads(read) || reported.contains(read.buffer) ||
          (read.offset + read.guard).has(trait::Unreadable) || asked.size() == MaxSharedReads ||
          view.doubts(read.offset + read.guard) || !asked.insert({read.offset, read.guard}).second)
        continue;
      // A loop that adds to other elements in each round may find only its first ones cleared.
      const bool movesOn = read.offset.has(trait::DeviceCounter) && isInUpdate(run, read);
      for (const BlockLanes &block : blocks)
        if (!reported.contains(read.buffer) &&
            (checkRead(read, block, 0) || (movesOn && checkRead(read, block, 1))))
          reported.insert(read.buffer);
    }
    return !reported.empty();
  }

private:
  bool checkRead(const Access &read, const BlockLanes &block, int64_t round) {
    const Scenario inBlock(block.values());
    Tape tape = block.tapeOf({read.guard, read.offset}, round);
    const std::optional<int64_t> summedLane = laneSummedAfter(read);
    std::optional<std::pair<int64_t, int64_t>> summed;
    std::optional<std::pair<int64_t, int64_t>> lowest;
    std::optional<std::pair<int64_t, int64_t>> highest;
    for (int64_t thread = 0; thread < block.threads(); ++thread) {
      block.evaluate(tape, thread);
      if (!tape.holds(0) || !tape.result(1).isPoint())
        continue;
      const std::pair one(tape.result(1).low, thread);
      if (thread == summedLane)
        summed = one;
      lowest = std::min(lowest.value_or(one), one);
      highest = std::max(highest.value_or(one), one);
    }
    const int64_t size =
        read.buffer->bytes.exists() ? inBlock.valueOf(read.buffer->bytes).value_or(0) : 0;
    // In the unrolled last steps of a reduction, the upper lanes go on with what no one wants.
    for (const auto &end : {summed, lowest, read.isVolatile ? lowest : highest})
      if (end && end->first >= 0 && end->first < size &&
          isLeftOut(read, inBlock, end->first, round)) {
        report(read, inBlock.inputs, end->first, end->second);
        return true;
      }
    return false;
  }

  /// The farthest lane that the first adds in, if a reduction over the wave comes right after
  /// `read`.
  std::optional<int64_t> laneSummedAfter(const Access &read) const {
    const auto next = llvm::find_if(
        run.waveOperations, [&](const WaveOperation &one) { return one.order > read.order; });
    const auto isBetween = [&](const Operation &one) {
      return one.order > read.order && one.order < next->order;
    };
    if (next == run.waveOperations.end() || !next->isShuffle() ||
        next->kind == WaveOperation::Kind::Shuffle ||
        next->kind == WaveOperation::Kind::ShuffleUp || !next->lane.exists() ||
        llvm::any_of(run.barriers, isBetween) || llvm::any_of(run.branches, isBetween) ||
        llvm::any_of(run.boundTests, isBetween))
      return std::nullopt;
    return next->lane.constant();
  }

  bool isLeftOut(const Access &read, const Scenario &inBlock, int64_t byte, int64_t round) {
    if (!full)
      return !mayBeWritten(read, inBlock, byte, round);
    // Threads that read in groups may count on the caller for whole ones.
    if (testsDivisibility(read.offset, trait::Thread) || mayBeWritten(read, inBlock, byte, round))
      return false;
    const std::vector<BlockLanes> blocks = BlockLanes::atEnds(view, *full);
    return !blocks.empty() && mayBeWritten(read, Scenario(blocks.front().values()), byte, round);
  }

  bool mayBeWritten(const Access &read, const Scenario &inBlock, int64_t byte, int64_t round) {
    return llvm::any_of(run.accesses, [&](const Access &write) {
      return mayPrecede(run, write, read, round == 0) &&
             !context.solver
                  .solve(inBlock(
                      view.isThread() && withoutUnreadable(write.guard) &&
                      (write.offset.has(trait::Unreadable)
                           ? Expr(1)
                           : write.offset <= byte && Expr(byte) < write.offset + write.bytes)))
                  .isImpossible();
    });
  }

  /// The value goes nowhere if the same test keeps the thread from every later write, or all of its
  /// row from those that leave the block.
  bool mayBeUsed(const Access &read, const Assignment &values, int64_t thread) const {
    Assignment own = values;
    int64_t rest = thread;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const int64_t side =
          std::max<int64_t>(valueAt(view.launch.block[axis].value, values).value_or(1), 1);
      if (run.threadIndex[axis].symbol())
        own[run.threadIndex[axis]] = rest % side;
      rest /= side;
    }
    const auto writesLater = [&](const Assignment &who, bool mayBeShared) {
      return llvm::any_of(run.accesses, [&](const Access &write) {
        return write.isWrite && write.order >= read.order &&
               write.buffer->kind != Buffer::Kind::Local &&
               (mayBeShared || !write.buffer->isShared()) &&
               valueAt(withoutUnreadable(write.guard), who) != 0;
      });
    };
    if (!writesLater(own, /*mayBeShared=*/true))
      return false;
    Assignment firstOfRow = own;
    firstOfRow[run.threadIndex[0]] = 0;
    const bool staysInRow =
        valueAt(view.launch.block[1].value, values) > 1 &&
        llvm::none_of(run.accesses,
                      [&](const Access &other) {
                        return other.buffer == read.buffer &&
                               coefficientOf(other.offset, run.threadIndex[1]) !=
                                   coefficientOf(read.offset, run.threadIndex[1]);
                      }) &&
        !read.guard.has(trait::thread(1));
    return !staysInRow || writesLater(own, /*mayBeShared=*/false) ||
           writesLater(firstOfRow, /*mayBeShared=*/false);
  }

  void report(const Access &read, const Assignment &values, int64_t byte, int64_t thread) {
    const Launch &launch = view.launch;
    const int64_t element = byte / elementBytesOf(launch, *read.buffer, read.bytes);
    Finding finding = findingAt(*read.site, launch);
    finding.severity = laneSummedAfter(read) == thread || mayBeUsed(read, values, thread)
                           ? Severity::Warning
                           : Severity::Note;
    finding.witness = witnessOf(launch, read.offset, values);
    finding.message =
        formatv("an element of shared '{0}' is read that no thread has written", read.buffer->name);
    finding.explanation =
        formatv("{0}thread {1} of block {2} reads element {3}", withClause(finding.witness), thread,
                blockText(launch, values), element);
    finding.advice = "write a neutral value to the elements that have no data, or do not read them";
    finding.witness.insert(finding.witness.end(), {{"thread", thread}, {"element", element}});
    finding.experiment = experimentOf(launch, values, read.site, read.buffer);
    context.report(Name, std::move(finding));
  }

  CheckContext &context;
  const LaunchView &view;
  const KernelRun &run;
  const Scenario &scenario;
  const Scenario *full;
};

/// The usual inputs if the block is fixed, and few elements if it grows with the data. Of a block
/// that is chosen otherwise, nothing says which sizes the kernel is for.
std::optional<Scenario> scenarioForLanes(Solver &solver, const LaunchView &view) {
  constexpr int64_t Few = 128;
  const Expr threads = view.launch.threadsPerBlock();
  if (view.doubtsGrid() || readOfWarpArray(view.launch) || threads.has(trait::Unreadable))
    return std::nullopt;
  Assignment inputs = view.scenarios().front().inputs;
  for (const Expr size : inputsIn(threads)) {
    if (!view.passedInputs().contains(size) || size.traits() != trait::Input || view.doubts(size))
      return std::nullopt;
    inputs[size] = Few;
  }
  const Scenario scenario(inputs);
  return solver.solve(scenario(view.isThread())) ? std::optional(scenario) : std::nullopt;
}

/// A kernel that tests its position against a size expects blocks that the data does not fill,
/// whatever their shape. Returns whether it has reported.
bool checkShortBlock(CheckContext &context, const LaunchView &view) {
  constexpr int64_t Short = 5;
  const std::optional<Scenario> full =
      view.sizeTests().empty() || view.doubtsGrid() ? std::nullopt : withMadeUpBlock(context, view);
  if (!full)
    return false;
  Assignment inputs = full->inputs;
  for (const BoundTest *test : view.sizeTests())
    for (const Expr size : inputsIn(test->end))
      if (view.passedInputs().contains(size) && !mentions(view.launch.threadsPerBlock(), size))
        inputs[size] = Short;
  const Scenario scenario(inputs);
  return context.solver.solve(scenario(view.isThread())) &&
         SharedCheck(context, view, scenario, &*full).check();
}

} // namespace

void checkUnwrittenShared(CheckContext &context, const LaunchView &view) {
  const KernelRun &run = *view.launch.run;
  if (run.sharedArrays.empty() || !run.skipped.empty() || !run.unresolvedAccesses.empty() ||
      !run.opaqueCallOrders.empty() || view.scenarios().empty())
    return;
  const std::optional<Scenario> scenario = scenarioForLanes(context.solver, view);
  if (!(scenario ? SharedCheck(context, view, *scenario).check() : checkShortBlock(context, view)))
    checkNeverWritten(context, view);
}

} // namespace dcu
