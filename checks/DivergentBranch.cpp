// `divergent-branch`: a condition on the thread index sends the lanes of a wavefront into
// different working arms, or spreads one arm's lanes thinly over all wavefronts.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "divergent-branch";
/// With fewer stretches of lanes in a wavefront, an arm is for leaders or for a prefix of a group.
constexpr unsigned InterleavedRuns = 4;
/// The fewest lanes that have one leader, if the others have work of their own and if they do not.
constexpr int64_t SmallestBusyGroup = 8;
constexpr int64_t SmallestIdleGroup = 4;
constexpr int64_t IterationsTried = 3;
constexpr int Inactive = -1;

/// The repeating parts of a condition: `t % 2`, `t & 4`, `t ^ j`.
ExprSet periodsIn(Expr condition) {
  return findIn(condition, trait::Thread, [](Expr part) {
    return part.op() == Op::Remainder || part.op() == Op::BitAnd || part.op() == Op::BitXor;
  });
}

/// Whether `condition` compares a position in the whole grid with a limit, as guards for tails and
/// borders do.
bool testsPositionInGrid(Expr condition) {
  return anyIn(condition, trait::Block, [](Expr test) {
    return test.isCondition() && test.op() < Op::And && test.has(trait::Thread);
  });
}

struct Split {
  int64_t waves = 0;
  int64_t total = 0;
  /// The arm of each lane of the first wavefront that splits.
  std::vector<int> example;
  int64_t exampleWave = 0;
  bool hasTwoArms = false;
};

class BranchCheck {
public:
  BranchCheck(const LaunchView &view, const Branch &branch, int64_t lanes)
      : view(view), run(*view.launch.run), branch(branch), lanes(lanes) {
    for (const Branch::Arm &arm : branch.arms)
      isPeriodic |= hasFixedPeriod(arm.condition);
  }

  bool isCandidate() const {
    Traits traits = 0;
    for (const Branch::Arm &arm : branch.arms)
      traits |= arm.condition.traits();
    // Without a fixed block, only `threadIdx.x` is sure to run along a wavefront.
    const bool needsShape = (traits & (trait::thread(1) | trait::thread(2))) != 0;
    // A test of both axes at once tells the inside of a tile from its border.
    if (!isPeriodic &&
        llvm::popcount<unsigned>(branch.arms.front().condition.traits() & trait::Thread) > 1 &&
        branch.arms.front().condition.op() >= Op::And)
      return false;
    // A caller's choice of a bit decides whether lanes part at all.
    const bool testsGivenBit = anyIn(branch.arms.front().condition, trait::Input, [](Expr part) {
      return part.op() == Op::PowerOfTwo && part.operand(0).symbol() &&
             part.traits() == trait::Input;
    });
    return !testsGivenBit && workingArms() >= (isPeriodic ? 1 : 2) && !onlyMoves() &&
           (isPeriodic || !branch.usesArgument) &&
           (!needsShape || view.launch.threadsPerBlock().isConstant());
  }

  std::optional<Split> find(const Scenario &scenario) const {
    const std::optional<BlockLanes> block = BlockLanes::inMiddle(view, scenario);
    llvm::SmallVector<Expr, 4> roots;
    for (const Branch::Arm &arm : branch.arms) {
      if (!block || (!isPeriodic && testsPositionInGrid(arm.condition)))
        return std::nullopt;
      roots.push_back(withoutUnreadable(branch.guard) && arm.condition);
    }
    const bool loops =
        llvm::any_of(roots, [](Expr root) { return root.has(trait::DeviceCounter); });
    for (int64_t iteration = 0; iteration < (loops ? IterationsTried : 1); ++iteration) {
      Tape tape = block->tapeOf(roots, iteration);
      if (Split split = splitOf(*block, tape); split.waves > 0)
        return split;
    }
    return std::nullopt;
  }

private:
  /// No arm does more than store one value that it has. Only alternating constants are a pattern.
  bool onlyMoves() const {
    // A branch is recorded after what its arms do.
    const unsigned first = &branch == run.branches.data() ? 0 : std::prev(&branch)->order;
    const bool alternatesConstants = llvm::count_if(branch.arms, [&](const auto &arm) {
                                       return works(arm) && arm.work == 0;
                                     }) > 1;
    return !alternatesConstants && llvm::all_of(branch.arms, [&](const Branch::Arm &arm) {
      if (!works(arm))
        return true;
      unsigned loads = 0;
      unsigned stores = 0;
      for (const Access &access : run.accesses)
        if (access.order >= first && access.order < branch.order &&
            (access.guard && arm.condition) == access.guard)
          ++(access.isWrite ? stores : loads);
      return stores > 0 && loads <= stores && arm.work + arm.constantStores == 1;
    });
  }

  bool hasFixedPeriod(Expr condition) const {
    return llvm::any_of(periodsIn(condition), [&](Expr period) {
      // The plane or channel of a flat index changes once in many wavefronts.
      const auto isCoarse = [&](Expr part) {
        return part.op() == Op::Divide && part.operand(1).usualRange().high > lanes &&
               !part.operand(1).has(trait::DeviceCounter);
      };
      if (anyIn(period, trait::Thread, isCoarse))
        return false;
      return period.op() != Op::Remainder || period.operand(1).has(trait::DeviceCounter) ||
             period.operand(1).usualRange().high <=
                 (branch.usesArgument ? InterleavedRuns : 2 * lanes);
    });
  }

  /// Padding with a constant is no work, but alternating constants are a pattern of their own.
  bool works(const Branch::Arm &arm) const {
    return !arm.condition.has(trait::Unreadable) &&
           (arm.work > 0 || (isPeriodic && arm.constantStores > 0));
  }

  int64_t workingArms() const {
    return llvm::count_if(branch.arms, [&](const auto &arm) { return works(arm); });
  }

  Split splitOf(const BlockLanes &block, Tape &tape) const {
    Split split{.total = static_cast<int64_t>(llvm::divideCeil(block.threads(), lanes))};
    for (int64_t wave = 0; wave < split.total; ++wave) {
      std::vector<int> arms(std::min(lanes, block.threads() - wave * lanes), Inactive);
      for (auto [lane, arm] : llvm::enumerate(arms)) {
        block.evaluate(tape, wave * lanes + static_cast<int64_t>(lane));
        for (unsigned candidate = 0; candidate < branch.arms.size(); ++candidate)
          arm = tape.holds(candidate) ? static_cast<int>(candidate) : arm;
      }
      const unsigned costly = costlyArms(arms);
      if (costly > 0 && split.waves++ == 0) {
        split.example = arms;
        split.exampleWave = wave;
        split.hasTwoArms = costly > 1;
      }
    }
    // Packing one arm's lanes saves nothing if they are all in one wavefront already.
    if (!split.hasTwoArms && split.waves < 2)
      split.waves = 0;
    return split;
  }

  /// The working arms that a wavefront runs in turn; 0 unless it pays for that.
  unsigned costlyArms(llvm::ArrayRef<int> arms) const {
    unsigned working = 0;
    unsigned interleaved = 0;
    const int64_t group = workingArms() > 1 ? SmallestBusyGroup : SmallestIdleGroup;
    for (const auto [index, arm] : llvm::enumerate(branch.arms)) {
      unsigned members = 0;
      unsigned runs = 0;
      int previous = Inactive;
      for (const int taken : arms) {
        members += taken == static_cast<int>(index);
        runs += taken == static_cast<int>(index) && previous != taken;
        previous = taken == Inactive ? previous : taken;
      }
      const bool isInterleaved = isPeriodic && runs >= InterleavedRuns;
      const bool isLeaders = members == runs && !(isInterleaved && members * group > lanes);
      if (members > 0 && works(arm) && !isLeaders) {
        ++working;
        interleaved += isInterleaved;
      }
    }
    // After a shuffle, one lane of each group holds the group's result.
    const bool followsShuffle = !run.waveOperations.empty();
    return working >= 2 || (interleaved > 0 && !followsShuffle) ? working : 0;
  }

  const LaunchView &view;
  const KernelRun &run;
  const Branch &branch;
  const int64_t lanes;
  bool isPeriodic = false;
};

Finding describe(const LaunchView &view, const Branch &branch, const Scenario &scenario,
                 const Split &split) {
  const Launch &launch = view.launch;
  Finding finding = findingAt(*branch.site, launch);
  if (launch.threadsPerBlock().isConstant())
    finding.confidence = Confidence::Proven;
  const int first = *llvm::find_if(split.example, [](int arm) { return arm != Inactive; });
  const auto together = llvm::count(split.example, first);
  const auto others =
      llvm::count_if(split.example, [&](int arm) { return arm != Inactive && arm != first; });
  finding.message = formatv("this branch splits {0} of the {1} in a block", split.waves,
                            counted(split.total, "wavefront"));
  finding.explanation = formatv(
      "in a block of {0} threads, {1} of wavefront {2} go one way and {3} another, and {4}",
      shapeText(launch.block, scenario.inputs), counted(together, "lane"), split.exampleWave,
      others, split.hasTwoArms ? "it runs each arm in turn" : "it idles the lanes that skip");
  finding.advice =
      split.hasTwoArms
          ? "give whole wavefronts to each arm, or let every thread do both kinds of work"
          : "give the work to the first threads, as in 'if (t < count)', and compute the "
            "index from 't'";
  finding.laneArms = split.example;
  finding.witness = {{"split_waves", split.waves}, {"waves_per_block", split.total}};
  finding.experiment = experimentOf(launch, scenario.inputs, branch.site);
  return finding;
}

} // namespace

void checkDivergentBranch(CheckContext &context) {
  for (const LaunchView *view : context.kernelRuns()) {
    for (const Branch &branch : view->launch.run->branches) {
      const BranchCheck check(*view, branch, context.program.target.wavefront);
      if (!check.isCandidate() || context.hasReported(Name, *branch.site->place) ||
          view->scenarios().empty())
        continue;
      const Scenario &scenario = view->scenarios().front();
      if (const std::optional<Split> split = check.find(scenario))
        context.report(Name, describe(*view, branch, scenario, *split));
    }
  }
}

} // namespace dcu
