// `warp-size-assumption`: logic that is right for 32 lanes runs on a wavefront of 64.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

using Kind = WaveOperation::Kind;

constexpr int64_t Half = 32;
constexpr int64_t Whole = 64;

/// Whether the kernel splits its threads into groups of `size` with `/` or `%`.
bool groupsThreadsBy(const Launch &launch, int64_t size) {
  const KernelRun &run = *launch.run;
  const auto splits = [&](Expr root) {
    return root.exists() && !findIn(root, trait::Thread, [&](Expr part) {
                               return (part.op() == Op::Divide || part.op() == Op::Remainder) &&
                                      part.operand(1).is(size);
                             }).empty();
  };
  return (launch.block[0].value.is(size) && !launch.threadsPerBlock().is(size)) ||
         llvm::any_of(run.waveOperations,
                      [&](const WaveOperation &op) { return splits(op.lane); }) ||
         llvm::any_of(run.accesses, [&](const Access &access) {
           return splits(access.offset) || splits(access.guard);
         });
}

class WaveCheck {
public:
  WaveCheck(Solver &solver, const LaunchView &view)
      : solver(solver), view(view), launch(view.launch), run(*launch.run) {}

  std::optional<Finding> find() const {
    // In order of how directly each shows what goes wrong.
    for (const auto rule :
         {&WaveCheck::narrowBallot, &WaveCheck::narrowLaneBit, &WaveCheck::shortReduction,
          &WaveCheck::longReduction, &WaveCheck::groupWithoutWidth, &WaveCheck::narrowMask})
      for (const WaveOperation &operation : run.waveOperations)
        if (std::optional<Finding> finding =
                operation.isInLibrary ? std::nullopt : (this->*rule)(operation))
          return finding;
    return splitConstant();
  }

  std::optional<Finding> splitConstant() const {
    std::optional<Finding> finding;
    const auto compare = [&](const Derivation &step) {
      for (const NamedConstant &constant : run.constants) {
        if (finding || step.kind != Derivation::Kind::Constant || constant.name != step.name ||
            !(constant.value * step.value).is(Half * Whole) ||
            !(constant.value + step.value).is(Half + Whole))
          continue;
        finding =
            at(*launch.site, nullptr, "the host and the device disagree about the wave size", "",
               "take it from one definition, or from the device's properties on the host");
        finding->explanation =
            llvm::formatv("'{0}' is {1} in this launch and {2} in the kernel, as architecture "
                          "macros are defined for "
                          "the device only",
                          step.name, toString(step.value), toString(constant.value));
        finding->witness = {{"host", step.value.constantPart()},
                            {"device", constant.value.constantPart()}};
        finding->notes.push_back({*step.place, "the host's definition"});
        finding->notes.push_back({*constant.declaration, "the device's definition"});
      }
      return true;
    };
    for (unsigned axis = 0; axis < 3; ++axis) {
      walkDerivation(launch.block[axis].derivation, compare);
      walkDerivation(launch.grid[axis].derivation, compare);
    }
    return finding;
  }

private:
  Finding at(const Site &site, const WaveOperation *operation, const char *message,
             const char *explanation, const char *advice) const {
    Finding finding = findingAt(site, launch);
    finding.message = message;
    finding.explanation = explanation;
    finding.advice = advice;
    finding.witness = {{"wavefront", Whole}, {"lane", Half}};
    if (operation && operation->site->place->line != site.place->line)
      finding.notes.push_back({*operation->site->place, "the ballot is taken here"});
    if (operation && operation->constant)
      finding.notes.push_back({*operation->constant, "the group's size is defined here"});
    if (!view.scenarios().empty())
      finding.experiment = experimentOf(launch, view.scenarios().front().inputs, &site);
    return finding;
  }

  static bool spansWavefront(const WaveOperation &operation) {
    return !operation.width.exists() || operation.width.is(Whole);
  }

  std::optional<Finding> narrowBallot(const WaveOperation &operation) const {
    if (!operation.narrowedAt || hasNoVotesInUpperHalf(operation))
      return std::nullopt;
    return at(*operation.narrowedAt, &operation, "a ballot of 64 lanes is cut to 32 bits",
              "the votes of lanes 32..63 are lost",
              "keep it in a uint64_t, and count it with __popcll or __ffsll");
  }

  std::optional<Finding> narrowLaneBit(const WaveOperation &operation) const {
    const auto isBallot = [](const WaveOperation &other) { return other.kind == Kind::Ballot; };
    if (operation.kind != Kind::NarrowLaneBit ||
        operation.lane.usualRange() != Interval{0, Whole - 1} ||
        llvm::none_of(run.waveOperations, isBallot) ||
        readableGuard(operation.guard).has(trait::Thread))
      return std::nullopt;
    return at(*operation.site, nullptr, "a lane mask is built in 32 bits",
              "lanes 32..63 shift their bit out of it",
              "shift a 64-bit value, as in '1ull << lane'");
  }

  std::optional<Finding> shortReduction(const WaveOperation &operation) const {
    const bool steps = operation.kind >= Kind::ShuffleUp && operation.kind <= Kind::ShuffleXor;
    if (!steps || !operation.lane.exists() || !operation.lane.is(Half / 2) ||
        !spansWavefront(operation) || !run.readsWarpSize || groupsThreadsBy(launch, Half))
      return std::nullopt;
    const auto hasDistance = [&](auto matches) {
      return llvm::any_of(run.waveOperations, [&](const WaveOperation &other) {
        return other.kind == operation.kind && other.lane.exists() && matches(other.lane);
      });
    };
    if (hasDistance([](Expr lane) { return lane.usualRange().high >= Half; }) ||
        !hasDistance([](Expr lane) { return lane.is(1); }))
      return std::nullopt;
    Finding finding =
        at(*operation.site, &operation,
           "this shuffle covers 32 lanes, but the kernel counts lanes by warpSize",
           "warpSize is 64, and no step carries the values of lanes 32..63 to lanes 0..31",
           "run the steps up to warpSize / 2");
    finding.notes.push_back({*run.readsWarpSize->place, "warpSize is used here"});
    return finding;
  }

  std::optional<Finding> longReduction(const WaveOperation &operation) const {
    const bool steps = operation.kind >= Kind::ShuffleUp && operation.kind <= Kind::ShuffleXor;
    if (!steps || !operation.lane.exists() || !operation.lane.is(Half) ||
        !spansWavefront(operation) || !run.readsWarpSize || !groupsThreadsBy(launch, Half) ||
        groupsThreadsBy(launch, Whole))
      return std::nullopt;
    Finding finding =
        at(*operation.site, &operation,
           "this shuffle covers 64 lanes, but the kernel counts lanes by 32",
           "its steps follow warpSize, so two groups of 32 are mixed into each result",
           "count the lanes and the steps by one size");
    finding.notes.push_back({*run.readsWarpSize->place, "warpSize is used here"});
    return finding;
  }

  std::optional<Finding> groupWithoutWidth(const WaveOperation &operation) const {
    if (operation.kind != Kind::Shuffle || !operation.lane.exists() || !spansWavefront(operation) ||
        !operation.lane.usualRange().within({0, Half - 1}) || !groupsThreadsBy(launch, Half) ||
        groupsThreadsBy(launch, Whole) || isForFirstGroup(operation))
      return std::nullopt;
    return at(
        *operation.site, &operation, "a group of 32 lanes is shuffled without its width",
        "the width defaults to 64, so lanes 32..63 read from lanes 0..31, which are another group",
        "pass 32 as the shuffle's width");
  }

  std::optional<Finding> narrowMask(const WaveOperation &operation) const {
    if (!operation.mask.exists() || !operation.mask.is(int64_t{UINT32_MAX}) ||
        !spansWavefront(operation) || isForFirstGroup(operation))
      return std::nullopt;
    return at(*operation.site, nullptr, "the lane mask 0xffffffff names only half of a wavefront",
              "lanes 32..63 make this call without being in its mask",
              "use a 64-bit mask, or give a shuffle the width of its group");
  }

  bool hasNoVotesInUpperHalf(const WaveOperation &ballot) const {
    const Expr lane = launch.rankOf(run.threadIndex) % Whole;
    return ballot.vote.exists() && !ballot.vote.has(trait::Unreadable) && !view.isStandIn() &&
           solver.solve(view.isThread() && ballot.vote && lane >= Half).isImpossible();
  }

  /// Only the block's first 32 threads get there, as in the last step of a block reduction.
  bool isForFirstGroup(const WaveOperation &operation) const {
    const Expr thread = run.threadIndex[0];
    return launch.block[0].value.usualRange().high > Half &&
           llvm::any_of(conjunctsOf(operation.guard), [&](Expr part) {
             return part == (thread < Half) || part == equal(thread / Half, 0);
           });
  }

  Solver &solver;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
};

} // namespace

void checkWarpSizeAssumption(CheckContext &context) {
  if (context.program.target.wavefront != Whole)
    return;
  std::set<Place> reported;
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    const bool fitsHalf = view->launch.threadsPerBlock().usualRange().high <= Half;
    if (reported.contains(*run.place) || view->launch.mayBeForOtherWaves)
      continue;
    const WaveCheck check(context.solver, *view);
    if (std::optional<Finding> finding = fitsHalf ? check.splitConstant() : check.find()) {
      reported.insert(*run.place);
      context.report("warp-size-assumption", std::move(*finding));
    }
  }
}

} // namespace dcu
