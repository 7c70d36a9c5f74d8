// `index-overflow`: a size that the code accepts makes an index or a count pass its 32 bits.

#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "analysis/solver/Polynomial.h"
#include "analysis/solver/Prover.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/HostOverflow.h"
#include "checks/support/Lanes.h"
#include "checks/support/LargeData.h"
#include "checks/support/Tail.h"
#include "checks/support/Threshold.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "index-overflow";
/// Indices of one kernel that are looked at.
constexpr unsigned MaxNoteTries = 3;
constexpr unsigned MaxWarningTries = 8;

/// The access whose address has `index` in it.
const Access *accessUsing(const KernelRun &run, const NarrowIndex &index) {
  for (const Access &access : run.accesses)
    if (access.order > index.order && !access.buffer->isDeclaredArray() &&
        access.buffer->kind != Buffer::Kind::Surface && hasTermsOf(access.offset, index.value))
      return &access;
  return nullptr;
}

/// The size that `position` counts up to, if the next stride in `index` is so many of its own; else
/// it does not exist.
Expr sideOf(Expr index, Expr position) {
  const Expr stride = position.symbol() ? coefficientOf(index, position) : 0;
  for (const Expr other : symbolsIn(index, stride.is(0) ? 0 : trait::Varying))
    if (const Expr side = exactQuotient(coefficientOf(index, other), stride).value_or(0);
        side.symbol() && side.traits() == trait::Input)
      return side;
  return {};
}

class IndexCheck {
public:
  IndexCheck(CheckContext &context, const LargeData &data, const LaunchView &view,
             const NarrowIndex &index, const Access &access)
      : context(context), data(data), view(view), launch(view.launch), index(index),
        access(access) {}

  std::optional<Finding> find(const char *sign) {
    // A check that cannot be read is unlikely to refuse the sizes that the code is made for.
    if ((!sign && (view.doubts(index.value) || view.doubts(access.guard))) ||
        view.scenarios().empty() || needsGridToSpare())
      return std::nullopt;
    Assignment start = view.scenarios().front().inputs;
    Substitution chosen = withLoadsChosen(start);
    const Expr value = chosen(index.value);
    const Expr guard = chosen(access.guard && index.guard);
    const Expr runs = view.isThread() && isInsideLayout(value) &&
                      (sign ? guardForSomeData(guard) : readableGuard(guard));
    const std::optional<Expr> most = runs.is(0) ? std::nullopt : greatest(value, runs);
    if (!most)
      return std::nullopt;
    const int64_t limit = limitOf(index.isSigned);
    const Expr bytes = access.buffer->hasReadableSize() ? access.buffer->bytes : Expr(MaxBytes);
    const Expr offset = chosen(access.offset);
    const Expr reach = offset.has(trait::Unreadable) ? value * access.bytes : offset;
    const Expr overflows = runs && value > limit && reach < bytes && bytes <= MaxBytes;
    std::optional<Assignment> values;
    if (const std::optional<Scenario> dense = failingWhenDense(Scenario(start), value, runs, *most))
      values = witnessIn(*dense, overflows);
    if (const std::optional<Scenario> failing =
            values ? std::nullopt
                   : smallestFailing(context.solver, Scenario(start),
                                     sizesAmong(launch, inputsIn(*most)), view.happens(),
                                     *most > limit))
      values = witnessIn(*failing, overflows);
    const int64_t reached = values ? valueAt(value, *values).value_or(0) : 0;
    if (reached <= limit || (sign && needsOneHugeSide(*most, *values)))
      return std::nullopt;
    if (std::string text = launch.hasGuessedSizes || index.value.has(trait::Loaded)
                               ? ""
                               : atMostText(launch, *most, limit);
        !text.empty() && !view.isStandIn())
      context.require(launch, std::move(text));
    return describe(sign, *most, reached, *values);
  }

private:
  /// An index that is loaded, as from a table of pages, is as free as a size.
  Substitution withLoadsChosen(Assignment &start) const {
    constexpr int64_t Usual = 100;
    Substitution chosen;
    for (const Expr loaded : symbolsIn(index.value, trait::Loaded)) {
      if (const Expr side = sideOf(index.value, loaded); side.exists()) {
        chosen.bind(loaded, side - 1);
        continue;
      }
      const Expr input = makeInput(loaded.symbol()->name,
                                   {0, std::clamp<int64_t>(loaded.range().high, 1, LargestInput)});
      chosen.bind(loaded, input);
      start[input] = std::min(Usual, input.range().high);
    }
    return chosen;
  }

  /// A stride that nothing else depends on is as long as the plane that it steps over.
  std::optional<Scenario> failingWhenDense(const Scenario &start, Expr value, Expr runs,
                                           Expr most) const {
    ExprSet strides = sizesAmong(launch, inputsIn(value));
    strides.remove_if([&](Expr size) {
      return mentions(runs, size) || !coefficientOf(value, size).has(trait::Position);
    });
    if (strides.size() != 1)
      return std::nullopt;
    const Expr stride = strides.front();
    const Expr inPlane = value - stride * coefficientOf(value, stride);
    const std::optional<Expr> last =
        inPlane.has(trait::Position) ? greatest(inPlane, runs) : std::nullopt;
    if (!last || !last->has(trait::Input) || mentions(*last, stride))
      return std::nullopt;
    const Expr dense = Substitution(stride, *last + 1)(most);
    const std::optional<Scenario> failing =
        smallestFailing(context.solver, start, sizesAmong(launch, inputsIn(dense)), view.happens(),
                        dense > limitOf(index.isSigned));
    if (!failing)
      return std::nullopt;
    Assignment inputs = failing->inputs;
    inputs[stride] = failing->valueOf(*last + 1).value_or(0);
    return stride.range().contains(inputs[stride]) ? std::optional(Scenario(inputs)) : std::nullopt;
  }

  struct LaidOutSide {
    Expr blocks;
    Expr block;
    /// The side of the data that they stand for.
    Expr side;
  };

  /// Those of `freeSides` whose blocks step over one side of the data in `value`.
  llvm::SmallVector<LaidOutSide, 3> laidOutSides(Expr value) const {
    const ExprSet free = freeSides();
    llvm::SmallVector<LaidOutSide, 3> sides;
    for (const auto [blocks, block] : llvm::zip(launch.grid, launch.run->blockIndex))
      if (const Expr side = free.contains(blocks.value) ? sideOf(value, block) : Expr();
          side.exists())
        sides.push_back({blocks.value, block, side});
    return sides;
  }

  /// A grid that is not in view is no longer than the side of the data that it stands for.
  Expr isInsideLayout(Expr value) const {
    Expr isInside = 1;
    for (const auto &[blocks, block, side] : laidOutSides(value))
      isInside = isInside && block < side && equal(blocks, side);
    return isInside;
  }

  /// Whether the index is one side of data with several, or no thread's position at all, and fails
  /// only where that side alone has billions.
  bool needsOneHugeSide(Expr most, const Assignment &values) const {
    const ExprSet sizes = sizesAmong(launch, inputsIn(most));
    if (sizes.size() != 1 || values.lookup(sizes.front()) < LargestInput)
      return false;
    return !index.value.has(trait::Position) ||
           llvm::any_of(launch.grid, [&](const Quantity &side) {
             return !mentions(side.value, sizes.front()) && !roundingsIn(side.derivation).empty() &&
                    !sizesAmong(launch, inputsIn(side.value)).empty();
           });
  }

  /// A loop whose length is loaded runs for no more rounds than the largest size has.
  Expr hasUsualLengths(const Assignment &inputs) const {
    int64_t largest = 1;
    for (const auto &[input, value] : inputs)
      largest = std::max(largest, value);
    Expr areUsual = 1;
    for (const Expr test : conjunctsOf(access.guard))
      if (test.op() == Op::IsNegative && test.has(trait::Loaded))
        if (const Expr round = withoutTermsOf(test.operand(0), trait::Loaded);
            round.traits() == trait::DeviceCounter)
          areUsual = areUsual && round <= largest;
    return areUsual;
  }

  /// The index is where a loop over the grid starts, so a grid that is not in view need not be
  /// long.
  bool needsGridToSpare() const {
    return !index.value.has(trait::DeviceCounter) && isGlobalIndex(launch, index.value) &&
           view.isGridUntold(0) && stridesOverGrid(*launch.run, 0) &&
           !(index.value - launch.run->blockIndex[0] * launch.block[0].value).has(trait::Input);
  }

  /// The sides of a grid that can be as long as the data needs.
  ExprSet freeSides() const {
    ExprSet sides;
    for (const auto [axis, side] : llvm::enumerate(launch.grid))
      if ((view.isStandIn() || launch.hasGuessedSizes) && side.value.symbol() &&
          view.isGridUntold(axis) && index.value.has(trait::block(axis)))
        sides.insert(side.value);
    return sides;
  }

  std::optional<Expr> greatest(Expr value, Expr runs) const {
    for (const Expr input : view.inputs())
      runs = runs && input >= input.usualRange().low;
    ExprSet bounded = access.guard.has(trait::Block) ? freeSides() : ExprSet();
    for (const LaidOutSide &side : laidOutSides(value))
      bounded.insert(side.blocks);
    return Prover().upperBound(runs, value, [&](Expr part) {
      return !part.has(trait::Varying | trait::HostCounter | trait::Unreadable) &&
             llvm::none_of(bounded, [&](Expr side) { return mentions(part, side); });
    });
  }

  std::optional<Assignment> witnessIn(const Scenario &failing, Expr overflows) const {
    Assignment inputs = failing.inputs;
    // A kernel that strides over its grid gets there with any.
    for (const Expr side : freeSides())
      if (!mentions(index.value, side))
        inputs.erase(side);
    const Scenario scenario(inputs);
    const Solution solution = context.solver.solve(isLaunchable(scenario) &&
                                                   hasUsualLengths(inputs) && scenario(overflows));
    return solution ? std::optional(scenario.with(solution.values)) : std::nullopt;
  }

  /// The device takes this grid, and the sizes fit the types that they pass through.
  Expr isLaunchable(const Scenario &scenario) const {
    const Target &target = context.program.target;
    Expr fits = scenario(launch.threadsPerBlock()) <= int64_t{target.maxThreadsPerBlock};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const int64_t side =
          std::max<int64_t>(scenario.valueOf(launch.block[axis].value).value_or(1), 1);
      fits = fits && scenario(launch.grid[axis].value) <= maxBlocks(target, axis, side);
    }
    for (const auto &[size, value] : scenario.inputs)
      if (value > data.limitOnHost(size).value_or(value))
        return 0;
    launch.forEachArgument([&](const Argument &argument, const std::string &) {
      const Expr value = argument.number.value;
      if (argument.kind == Argument::Kind::Integer && !value.isConstant() &&
          !value.has(trait::Unreadable) && argument.elementBytes == sizeof(int32_t))
        fits = fits && scenario(value) <= INT32_MAX;
    });
    return fits;
  }

  /// Null if the host's own sizes fit until the launch.
  const NarrowSize *firstFailingOnHost(const Assignment &values) const {
    for (const Timeline &timeline : context.program.timelines) {
      const auto event = std::ranges::find(timeline.events, &launch, &HostEvent::launch);
      if (event == timeline.events.end())
        continue;
      for (const NarrowSize &size : timeline.narrowSizes)
        if (size.use != NarrowSize::Use::Count &&
            std::cmp_less_equal(size.position, event - timeline.events.begin()) &&
            !size.value.has(trait::Unreadable) &&
            valueAt(size.value, values) > limitOf(size.isSigned))
          return &size;
    }
    return nullptr;
  }

  struct Failure {
    const Site *site;
    Expr value;
    bool isSigned;
    /// Takes the buffer's name, and why large data is expected.
    const char *message;
  };

  /// A size on the host, the grid's count and the guard's bound are often the same product as the
  /// index, and then fail before any thread gets to it.
  Failure firstFailure(int64_t reached, const Assignment &values) const {
    if (const NarrowSize *size = firstFailingOnHost(values))
      return {size->site, size->value, size->isSigned,
              "a size that goes with '{0}' is computed in 32 bits, but {1}"};
    const auto overflows = [&](Expr value) {
      return !value.has(trait::Unreadable) && valueAt(value, values) > INT32_MAX;
    };
    Expr count;
    for (const Quantity &side : launch.grid)
      anyStep(side.derivation, [&](const Derivation &step) {
        if (step.kind == Derivation::Kind::Multiply && !step.isWide && overflows(step.value))
          count = step.value;
        return count.exists();
      });
    if (count.exists())
      return {launch.site, count, true, "the launch counts '{0}' in 32 bits, but {1}"};
    for (const BoundTest &test : launch.run->boundTests)
      if (test.narrowProduct && overflows(test.end) && isUnder(access, test))
        return {test.narrowProduct, test.end, true,
                "the bound on '{0}' is computed in 32 bits, but {1}"};
    return {index.site, reached, index.isSigned,
            index.isConversion ? "the index into '{0}' is cut to 32 bits, but {1}"
                               : "the index into '{0}' is computed in 32 bits, but {1}"};
  }

  Finding describe(const char *sign, Expr most, int64_t reached, const Assignment &values) const {
    const std::string name = nameIn(launch, *access.buffer);
    const char *why = sign ? sign : "nothing limits the sizes that it is made of";
    const Failure first = firstFailure(reached, values);
    Finding finding = findingAt(*first.site, launch);
    finding.severity = sign ? Severity::Warning : Severity::Note;
    addInputs(finding.witness, most, values);
    finding.message = formatv(first.message, name, why);
    describeOverflow(finding, valueAt(first.value, values).value_or(0), first.isSigned);
    if (*index.site->place != finding.place)
      finding.notes.push_back({*index.site->place, "this index needs 64 bits too"});
    finding.advice =
        "convert to size_t before the first multiplication, and keep the index in 64 bits";
    noteAllocation(finding, *access.buffer, name, "");
    deferToLaunch(finding, launch);
    return finding;
  }

  CheckContext &context;
  const LargeData &data;
  const LaunchView &view;
  const Launch &launch;
  const NarrowIndex &index;
  const Access &access;
};

std::optional<Finding> checkKernel(CheckContext &context, const LargeData &data,
                                   const LaunchView &view, bool wantsNote) {
  const KernelRun &run = *view.launch.run;
  llvm::DenseSet<Expr> seen;
  std::optional<Finding> note;
  unsigned notesLeft = wantsNote ? MaxNoteTries : 0;
  unsigned warningsLeft = MaxWarningTries;
  for (const NarrowIndex &index : run.narrowIndices) {
    const bool mayOverflow =
        !index.value.has(trait::Unknown) && index.value.range().high > limitOf(index.isSigned);
    const Access *access =
        mayOverflow && seen.insert(index.value).second ? accessUsing(run, index) : nullptr;
    // A buffer that the host sizes in 32 bits cannot be that large.
    if (!access || (access->buffer->bytes.exists() &&
                    access->buffer->kind != Buffer::Kind::Unseen && !access->buffer->sizedIn64Bits))
      continue;
    // An index that is loaded whole has had the bits that it needs.
    if (llvm::any_of(termsOf(index.value), [](Term term) {
          return term.atom.has(trait::Loaded) && term.atom.op() != Op::Product;
        }))
      continue;
    IndexCheck check(context, data, view, index, *access);
    if (const char *sign = data.signFor(view, index, *access)) {
      if (std::optional<Finding> finding = check.find(sign))
        return finding;
      if (--warningsLeft == 0)
        break;
    } else if (!note && notesLeft > 0) {
      --notesLeft;
      note = check.find(nullptr);
    }
  }
  return note;
}

} // namespace

void checkIndexOverflow(CheckContext &context) {
  // One finding a kernel: its indices have their types in common.
  llvm::MapVector<Place, Finding, std::map<Place, unsigned>> worst;
  const LargeData data(context.program);
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    const auto known = worst.find(*run.place);
    if (run.narrowIndices.empty() ||
        (known != worst.end() && known->second.severity != Severity::Note))
      continue;
    std::optional<Finding> finding =
        checkKernel(context, data, *view, known == worst.end() && !view->isStandIn());
    if (!finding || finding->severity == Severity::Note)
      if (const LaunchView &any = context.forAnyUnknowns(*view); &any != view)
        if (std::optional<Finding> warning = checkKernel(context, data, any, /*wantsNote=*/false))
          finding = std::move(warning);
    if (finding)
      worst[*run.place] = std::move(*finding);
  }
  for (auto &[kernel, finding] : worst)
    context.report(Name, std::move(finding));
  for (const Timeline &timeline : context.program.timelines)
    for (const NarrowSize &size : timeline.narrowSizes)
      if (std::optional<Finding> finding = overflowOnHost(context, data, timeline, size))
        context.report(Name, std::move(*finding));
}

} // namespace dcu
