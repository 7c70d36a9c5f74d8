// `uncoalesced-access`: neighbouring lanes use global memory a row apart.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

constexpr int64_t SegmentBytes = 64;
/// A shorter step is a record's size, not a row's.
constexpr int64_t MinRowBytes = 128;
constexpr int64_t MinScatteredSegments = 8;

struct Strides {
  const Access *access;
  /// Bytes from one thread to the next along x, and the least along another axis of the block.
  int64_t alongLanes = 0;
  int64_t alongOther = 0;
  bool isFolded = false;

  static bool isDense(int64_t stride, int64_t bytes) {
    return stride != 0 && stride <= std::max<int64_t>(bytes, 16);
  }
  bool isScattered() const { return alongLanes >= MinRowBytes && alongLanes > 4 * access->bytes; }
  bool gainsBySwap() const { return isScattered() && isDense(alongOther, access->bytes); }
  bool losesBySwap() const {
    // A value that all lanes share is read once, and a loop reads many of them.
    const bool isBroadcastInLoop = alongLanes == 0 && access->offset.has(trait::DeviceCounter);
    return (isDense(alongLanes, access->bytes) || isBroadcastInLoop) && alongOther >= MinRowBytes;
  }
};

Strides stridesOf(const KernelRun &run, const Scenario &scenario, const Access &access) {
  const Expr offset = scenario(access.offset);
  const auto along = [&](Expr index) {
    return index.isConstant() ? 0 : std::abs(coefficientOf(offset, index).constant().value_or(0));
  };
  const Expr lane = run.threadIndex[0];
  // A flat block is folded into rows by a remainder and a quotient.
  for (const Term term : termsOf(offset))
    if (term.atom.op() == Op::Remainder && term.atom.operand(0) == lane && along(lane) == 0)
      return {&access, along(term.atom), along(lane / term.atom.operand(1)), true};
  const auto [less, more] = std::minmax({along(run.threadIndex[1]), along(run.threadIndex[2])});
  return {&access, along(lane), less != 0 ? less : more};
}

/// The memory segments that the first wavefront of a block touches.
int64_t segmentsOf(const BlockLanes &block, const Access &access, int64_t lanes) {
  Tape tape = block.tapeOf({withoutUnreadable(access.guard), access.offset});
  llvm::DenseSet<int64_t> segments;
  for (int64_t lane = 0; lane < std::min(lanes, block.threads()); ++lane) {
    block.evaluate(tape, lane);
    if (tape.holds(0) && tape.result(1).isPoint())
      segments.insert(tape.result(1).low / SegmentBytes);
  }
  return segments.size();
}

std::optional<Finding> checkRun(const LaunchView &view, int64_t lanes) {
  const Launch &launch = view.launch;
  const Scenario &scenario = view.scenarios().front();
  std::vector<Strides> all;
  for (const Access &access : launch.run->accesses)
    if (!access.buffer->isDeclaredArray() && access.buffer->kind != Buffer::Kind::Surface &&
        access.offset.has(trait::Thread) && !access.offset.has(trait::Unreadable))
      all.push_back(stridesOf(*launch.run, scenario, access));
  const bool gains = llvm::any_of(all, std::mem_fn(&Strides::gainsBySwap));
  const std::optional<BlockLanes> block = BlockLanes::inMiddle(view, scenario);
  // A transpose has to go across rows on one side.
  if (!block || (gains && llvm::any_of(all, std::mem_fn(&Strides::losesBySwap))))
    return std::nullopt;

  for (const bool writes : {true, false}) {
    for (const Strides &strides : all) {
      const Access &access = *strides.access;
      if (access.isWrite != writes || !(gains ? strides.gainsBySwap() : strides.isScattered()))
        continue;
      const int64_t segments = segmentsOf(*block, access, lanes);
      // Few lanes to a row, with rows that fill their segments, lose little.
      if (segments < MinScatteredSegments || segments * SegmentBytes <= 2 * lanes * access.bytes)
        continue;
      // A wavefront that is about a square tile is the same tile with its axes swapped.
      if (gains && !strides.isFolded && block->longestSide() * block->longestSide() < 2 * lanes)
        continue;
      Finding finding = findingAt(*access.site, launch);
      finding.severity = gains ? Severity::Warning : Severity::Note;
      finding.confidence = Confidence::Proven;
      finding.witness = witnessOf(launch, access.offset, scenario.inputs);
      finding.message = llvm::formatv("neighbouring lanes {0} '{1}' a row apart",
                                      writes ? "write" : "read", nameIn(launch, *access.buffer));
      finding.explanation = llvm::formatv(
          "{0}threadIdx.x steps by {1} bytes, so one wavefront touches {2} segments of {3} bytes",
          withClause(finding.witness), strides.alongLanes, segments, SegmentBytes);
      finding.advice =
          gains ? "swap the thread axes, so that x runs along a row, in the kernel and in the grid"
                : "store the data by columns, or let a wavefront share each row";
      if (gains && strides.isFolded)
        finding.advice =
            "take the column from the remainder of the thread index, and the row from its quotient";
      finding.witness.insert(finding.witness.end(),
                             {{"stride_bytes", strides.alongLanes}, {"segments", segments}});
      finding.experiment = experimentOf(launch, scenario.inputs, access.site, access.buffer);
      if (finding.experiment)
        finding.experiment->isWrite = writes;
      return finding;
    }
  }
  return std::nullopt;
}

} // namespace

void checkUncoalescedAccess(CheckContext &context) {
  std::set<Place> reported;
  for (const LaunchView *view : context.kernelRuns()) {
    if (view->isStandIn() || view->scenarios().empty() ||
        reported.contains(*view->launch.run->place))
      continue;
    if (std::optional<Finding> finding = checkRun(*view, context.program.target.wavefront)) {
      reported.insert(*view->launch.run->place);
      context.report("uncoalesced-access", std::move(*finding));
    }
  }
}

} // namespace dcu
