// `shuffle-divergence`: a shuffle or a vote reads a lane that has left, or that a branch masks off.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using Kind = WaveOperation::Kind;

constexpr llvm::StringLiteral Name = "shuffle-divergence";

enum Root : unsigned { Guard, Used, Operand, Width };

/// The lane that `lane` reads, in its group of `width`.
int64_t sourceOf(Kind kind, int64_t lane, int64_t operand, int64_t width) {
  const int64_t first = lane - lane % width;
  const int64_t source = kind == Kind::Shuffle       ? first + llvm::mod(operand, width)
                         : kind == Kind::ShuffleUp   ? lane - operand
                         : kind == Kind::ShuffleDown ? lane + operand
                                                     : lane ^ operand;
  return source >= first && source < first + width ? source : lane;
}

struct Miss {
  int64_t thread = 0;
  int64_t source = 0;
};

class LaneCheck {
public:
  LaneCheck(const LaunchView &view, const BlockLanes &block, const WaveOperation &operation,
            int64_t lanes)
      : run(*view.launch.run), block(block), operation(operation), lanes(lanes),
        tape(block.tapeOf({readableGuard(operation.guard),
                           operation.usedIf.exists() ? readableGuard(operation.usedIf) : 1,
                           operation.lane.exists() ? operation.lane : 0,
                           operation.width.exists() ? operation.width : lanes})) {}

  std::optional<Miss> find() {
    for (int64_t first = 0; first < block.threads(); first += lanes) {
      uint64_t active = 0;
      for (int64_t lane = 0; lane < std::min(lanes, block.threads() - first); ++lane) {
        block.evaluate(tape, first + lane);
        active |= uint64_t{tape.holds(Guard)} << lane;
      }
      if (active == 0 || llvm::popcount(active) == lanes)
        continue;
      if (const std::optional<Miss> miss =
              operation.isShuffle() ? inShuffle(first, active) : inVote(first, active))
        return miss;
    }
    return std::nullopt;
  }

private:
  std::optional<Miss> inShuffle(int64_t first, uint64_t active) {
    for (int64_t lane = 0; lane < lanes; ++lane) {
      if ((active >> lane & 1) == 0)
        continue;
      block.evaluate(tape, first + lane);
      const int64_t width = tape.result(Width).low;
      if (!tape.result(Operand).isPoint() || !tape.result(Width).isPoint() || width < 1 ||
          width > lanes)
        return std::nullopt;
      // Of a reduction's results, only that of a group's first lane is sure to be wanted.
      const bool isReduction =
          operation.kind == Kind::ShuffleDown || operation.kind == Kind::ShuffleXor;
      const bool isFirst =
          (active & llvm::maskTrailingOnes<uint64_t>(lane)) >> (lane - lane % width) == 0;
      const int64_t source = sourceOf(operation.kind, lane, tape.result(Operand).low, width);
      if ((isFirst || !isReduction) && tape.holds(Used) && (active >> source & 1) == 0)
        return Miss{first + lane, first + source};
    }
    return std::nullopt;
  }

  /// A lane that has ended is no fault in a vote's mask. One that goes another way is.
  std::optional<Miss> inVote(int64_t first, uint64_t active) {
    const auto mask = static_cast<uint64_t>(operation.mask.constantPart());
    const int64_t absent = llvm::countr_zero(mask & ~active);
    const int64_t present = llvm::countr_zero(mask & active);
    if (absent >= std::min(lanes, block.threads() - first) || present >= lanes)
      return std::nullopt;
    const auto isReached = [&](const Operation &one) {
      if (one.order < operation.order)
        return false;
      Tape reaches = block.tapeOf(withoutUnreadable(one.guard));
      block.evaluate(reaches, first + absent);
      return reaches.holds();
    };
    const bool goesOn =
        llvm::any_of(run.barriers, isReached) || llvm::any_of(run.accesses, isReached);
    return goesOn ? std::optional(Miss{first + present, first + absent}) : std::nullopt;
  }

  const KernelRun &run;
  const BlockLanes &block;
  const WaveOperation &operation;
  const int64_t lanes;
  Tape tape;
};

Finding describe(const Launch &launch, const WaveOperation &operation, const BlockLanes &block,
                 Miss miss) {
  const Assignment values = block.values();
  Finding finding = findingAt(*operation.site, launch);
  finding.confidence = Confidence::Proven;
  finding.witness = witnessOf(launch, operation.guard, values);
  finding.message = operation.isShuffle()
                        ? "a shuffle reads a lane that does not take part in it"
                        : "a vote's mask names a lane that does not take part in it";
  finding.explanation = llvm::formatv(
      "{0}thread {1} of block {2} reads thread {3}, which {4}", withClause(finding.witness),
      miss.thread, blockText(launch, values), miss.source,
      miss.source < block.threads() ? "does not get here" : "is not in the block");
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

void checkRun(CheckContext &context, const LaunchView &view, std::set<Place> &faultyKernels) {
  const KernelRun &run = *view.launch.run;
  const int64_t lanes = context.program.target.wavefront;
  const bool hasWholeWaves = exactQuotient(view.launch.threadsPerBlock(), lanes).has_value();
  for (const WaveOperation &operation : run.waveOperations) {
    const bool isMaskedVote = (operation.kind == Kind::Ballot || operation.kind == Kind::Vote) &&
                              operation.mask.exists() && operation.mask.isConstant();
    if ((!operation.isShuffle() && !isMaskedVote) || operation.isInLibrary ||
        (hasWholeWaves && !operation.guard.has(trait::Thread)) || view.doubts(operation.guard))
      continue;
    for (const Scenario &scenario :
         llvm::make_filter_range(view.scenarios().take_front(2), isOnRealDevice))
      for (const BlockLanes &block : BlockLanes::atEnds(view, scenario))
        if (const std::optional<Miss> miss = LaneCheck(view, block, operation, lanes).find()) {
          faultyKernels.insert(*run.place);
          return context.report(Name, describe(view.launch, operation, block, *miss));
        }
  }
}

} // namespace

void checkShuffleDivergence(CheckContext &context) {
  std::set<Place> faultyKernels;
  for (const LaunchView *view : context.kernelRuns())
    if (!view->isStandIn() && !faultyKernels.contains(*view->launch.run->place))
      checkRun(context, *view, faultyKernels);
}

} // namespace dcu
