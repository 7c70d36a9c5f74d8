// `warp-size-assumption`: logic that is right for 32 lanes runs on a wavefront of 64.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/LaneGroups.h"
#include "checks/support/Lanes.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using Kind = WaveOperation::Kind;

constexpr llvm::StringLiteral Name = "warp-size-assumption";

class WaveCheck {
public:
  WaveCheck(CheckContext &context, const LaunchView &view)
      : context(context), view(view), launch(view.launch), run(*launch.run) {}

  /// One finding for each faulty operation.
  std::vector<Finding> find() const {
    std::vector<Finding> findings;
    for (const WaveOperation &operation : run.waveOperations) {
      std::optional<Finding> finding;
      // In order of how directly each shows what goes wrong.
      for (const auto rule :
           {&WaveCheck::narrowBallot, &WaveCheck::narrowLaneBit, &WaveCheck::shortReduction,
            &WaveCheck::longReduction, &WaveCheck::wideCollective, &WaveCheck::groupWithoutWidth})
        if (!finding && isWrittenByUser(operation))
          finding = (this->*rule)(operation);
      if (finding)
        findings.push_back(std::move(*finding));
    }
    for (const WaveOperation &operation : run.waveOperations)
      if (std::optional<Finding> finding = narrowMask(operation);
          finding && llvm::none_of(findings, [&](const Finding &other) {
            return other.place.file == finding->place.file &&
                   other.place.line == finding->place.line;
          }))
        findings.push_back(std::move(*finding));
    for (const auto rule : {&WaveCheck::warpArray, &WaveCheck::warpGrid})
      if (std::optional<Finding> finding =
              run.warpSizeReads.empty() ? std::nullopt : (this->*rule)())
        findings.push_back(std::move(*finding));
    return findings;
  }

  std::optional<Finding> splitConstant() const {
    std::optional<Finding> finding;
    const auto compare = [&](const Derivation &step) {
      for (const NamedConstant &constant : run.constants) {
        if (finding || step.kind != Derivation::Kind::Constant || constant.name != step.name ||
            !(constant.value * step.value).is(Warp * Wavefront) ||
            !(constant.value + step.value).is(Warp + Wavefront))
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
    finding.witness = {{"wavefront", Wavefront}, {"lane", Warp}};
    if (operation && operation->site->place->line != site.place->line)
      finding.notes.push_back({*operation->site->place, "the ballot is taken here"});
    if (operation && operation->constant)
      finding.notes.push_back({*operation->constant, "the group's size is defined here"});
    // A constant that says what a warp is stands behind all of the kernel's faults.
    for (const NamedConstant &constant : run.constants)
      if (constant.value.is(Warp) && !finding.cause.valid() && groupsThreadsBy(launch, Warp))
        finding.cause = *constant.declaration;
    if (!view.scenarios().empty())
      finding.experiment = experimentOf(launch, view.scenarios().front().inputs, &site);
    return finding;
  }

  Finding withWarpSize(Finding finding) const {
    finding.notes.push_back({*run.warpSizeReads.front()->place, "warpSize is used here"});
    return finding;
  }

  std::optional<Finding> narrowBallot(const WaveOperation &operation) const {
    if (!operation.narrowedAt || operation.isReadInHalves || isForFirstGroup(operation) ||
        hasNoVotesInUpperHalf(operation))
      return std::nullopt;
    return at(*operation.narrowedAt, &operation, "a ballot of 64 lanes is cut to 32 bits",
              "the votes of lanes 32..63 are lost",
              "keep it in a uint64_t, and count it with __popcll or __ffsll");
  }

  std::optional<Finding> narrowLaneBit(const WaveOperation &operation) const {
    const auto isBallot = [](const WaveOperation &other) { return other.kind == Kind::Ballot; };
    if (operation.kind != Kind::NarrowLaneBit ||
        operation.lane.usualRange() != Interval{0, Wavefront - 1} ||
        llvm::none_of(run.waveOperations, isBallot) ||
        readableGuard(operation.guard).has(trait::Thread))
      return std::nullopt;
    return at(*operation.site, nullptr, "a lane mask is built in 32 bits",
              "lanes 32..63 shift their bit out of it",
              "shift a 64-bit value, as in '1ull << lane'");
  }

  std::optional<Finding> shortReduction(const WaveOperation &operation) const {
    if (run.warpSizeReads.empty() || !isLastStepOfWarp(run, operation) ||
        groupsThreadsBy(launch, Warp))
      return std::nullopt;
    return withWarpSize(
        at(*operation.site, &operation,
           "this shuffle covers 32 lanes, but the kernel counts lanes by warpSize",
           "warpSize is 64, and no step carries the values of lanes 32..63 to lanes 0..31",
           "run the steps up to warpSize / 2"));
  }

  bool countsOnlyWarps() const {
    return groupsThreadsBy(launch, Warp) && !groupsThreadsBy(launch, Wavefront);
  }

  std::optional<Finding> longReduction(const WaveOperation &operation) const {
    const bool steps = operation.isShuffle() && operation.kind != Kind::Shuffle;
    if (!steps || !operation.lane.exists() || !operation.lane.is(Warp) ||
        !spansWavefront(operation) || run.warpSizeReads.empty() || !countsOnlyWarps())
      return std::nullopt;
    return withWarpSize(
        at(*operation.site, &operation,
           "this shuffle covers 64 lanes, but the kernel counts lanes by 32",
           "its steps follow warpSize, so two groups of 32 are mixed into each result",
           "count the lanes and the steps by one size"));
  }

  std::optional<Finding> wideCollective(const WaveOperation &operation) const {
    if (operation.kind != Kind::Collective || operation.width.exists() || !countsOnlyWarps())
      return std::nullopt;
    return at(*operation.site, &operation,
              "this library call covers 64 lanes, but the kernel counts lanes by 32",
              "its width defaults to the wave's, so two groups of 32 are mixed into each result",
              "give the width as the class's second template argument");
  }

  std::optional<Finding> warpArray() const {
    const Access *read = readOfWarpArray(launch);
    if (!read)
      return std::nullopt;
    return withWarpSize(
        at(*read->site, nullptr,
           "an element is read for each 32 threads, but each wave writes only one",
           "there are half as many waves as that, so the later elements are never written",
           "count the waves as the block's size over warpSize"));
  }

  std::optional<Finding> warpGrid() const {
    const std::optional<Shortfall> shortfall = shortfallOf(context, view);
    if (!shortfall || !countsWarpsOnHost(launch, *shortfall))
      return std::nullopt;
    return withWarpSize(
        at(*launch.site, nullptr,
           "the grid has 32 threads for each item, but the kernel gives a wave to each",
           "warpSize is 64, so about half of the items get no wave",
           "size the grid by the warpSize in the device's properties"));
  }

  std::optional<Finding> groupWithoutWidth(const WaveOperation &operation) const {
    if (operation.kind != Kind::Shuffle || !operation.lane.exists() || !spansWavefront(operation) ||
        !operation.lane.usualRange().within({0, Warp - 1}) || !countsOnlyWarps() ||
        isForFirstGroup(operation))
      return std::nullopt;
    return at(
        *operation.site, &operation, "a group of 32 lanes is shuffled without its width",
        "the width defaults to 64, so lanes 32..63 read from lanes 0..31, which are another group",
        "pass 32 as the shuffle's width");
  }

  std::optional<Finding> narrowMask(const WaveOperation &operation) const {
    if (!isWrittenByUser(operation) || !operation.mask.exists() ||
        !operation.mask.is(int64_t{UINT32_MAX}) || !spansWavefront(operation) ||
        isForFirstGroup(operation))
      return std::nullopt;
    Finding finding =
        at(*operation.site, nullptr, "the lane mask 0xffffffff names only half of a wavefront",
           "lanes 32..63 make this call without being in its mask",
           "use a 64-bit mask, or give a shuffle the width of its group");
    finding.cause = operation.maskConstant ? *operation.maskConstant : Place();
    return finding;
  }

  bool failsInUpperHalf(Expr condition) const {
    const Expr lane = launch.rankOf(run.threadIndex) % Wavefront;
    return !view.isStandIn() &&
           context.solver.solve(view.isThread() && condition && lane >= Warp).isImpossible();
  }

  bool hasNoVotesInUpperHalf(const WaveOperation &ballot) const {
    return ballot.vote.exists() && !ballot.vote.has(trait::Unreadable) &&
           failsInUpperHalf(ballot.vote);
  }

  /// Only the block's first 32 threads get there, as in the last step of a block reduction.
  bool isForFirstGroup(const WaveOperation &operation) const {
    const Expr thread = run.threadIndex[0];
    const Expr guard = withoutUnreadable(operation.guard);
    const auto isBelowWarp = [&](Expr test) {
      return test.op() == Op::IsNegative &&
             (thread - test.operand(0)).constant().value_or(Wavefront) <= Warp;
    };
    return (launch.block[0].value.usualRange().high > Warp &&
            llvm::any_of(
                conjunctsOf(guard),
                [&](Expr part) { return isBelowWarp(part) || part == equal(thread / Warp, 0); })) ||
           (guard.has(trait::Thread) && launch.threadsPerBlock().isConstant() &&
            failsInUpperHalf(guard));
  }

  CheckContext &context;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
};

} // namespace

void checkWarpSizeAssumption(CheckContext &context) {
  if (context.program.target.wavefront != Wavefront)
    return;
  for (const LaunchView *view : context.kernelRuns()) {
    if (view->launch.mayBeForOtherWaves)
      continue;
    const WaveCheck check(context, *view);
    if (std::optional<Finding> finding = check.splitConstant())
      context.report(Name, std::move(*finding));
    if (view->launch.threadsPerBlock().usualRange().high <= Warp)
      continue;
    std::vector<Finding> findings = check.find();
    llvm::erase_if(findings,
                   [&](const Finding &one) { return context.hasReported(Name, one.place); });
    const std::vector<Fix> fixes =
        findings.empty() ? std::vector<Fix>() : context.mender.suitWaves(context, *view);
    for (Finding &finding : findings) {
      finding.fixes = fixes;
      context.report(Name, std::move(finding));
    }
  }
}

} // namespace dcu
