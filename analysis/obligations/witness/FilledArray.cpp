#include "analysis/obligations/witness/FilledArray.h"

#include "analysis/solver/Polynomial.h"

namespace dcu {
namespace {

/// The write that gives each thread its element, if no other goes elsewhere.
const Access *fillOf(const KernelRun &run, const Buffer &array) {
  const Access *fill = nullptr;
  for (const Access &access : run.accesses) {
    if (access.buffer != &array || !access.isWrite)
      continue;
    if (fill && access.offset != fill->offset)
      return nullptr;
    fill = fill ? fill : &access;
  }
  const auto picksThreads = [](Expr test) {
    return test.has(trait::Thread) && !test.has(trait::Block);
  };
  return fill && llvm::none_of(conjunctsOf(fill->guard), picksThreads) ? fill : nullptr;
}

/// The usual inputs, with a block that has a thread for each element and a few blocks each way.
std::optional<Scenario> withFillingBlock(const LaunchView &view, const Access &fill,
                                         int64_t bytes) {
  constexpr int64_t Blocks = 4;
  const Launch &launch = view.launch;
  llvm::SmallVector<std::pair<int64_t, unsigned>, 3> steps;
  Expr rest = fill.offset;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Expr thread = launch.run->threadIndex[axis];
    const int64_t step = thread.symbol() ? coefficientOf(rest, thread).constant().value_or(0) : 0;
    if (step > 0 && launch.block[axis].value.symbol() && launch.grid[axis].value.symbol()) {
      steps.emplace_back(step, axis);
      rest = rest - thread * step;
    }
  }
  llvm::sort(steps);
  if (!rest.is(0) || steps.empty() || steps.front().first != fill.bytes)
    return std::nullopt;
  Assignment inputs = view.scenarios().front().inputs;
  int64_t rows = 0;
  for (const auto &[step, axis] : llvm::reverse(steps)) {
    const int64_t length = std::exchange(bytes, step) / step;
    // What a row has over a multiple of the count of rows is padding, against bank conflicts.
    rows = rows > 0 && length > rows ? length - length % rows : length;
    inputs[launch.block[axis].value] = rows;
    inputs[launch.grid[axis].value] = Blocks;
  }
  const Scenario filling(inputs);
  return view.admits(filling) ? std::optional(filling) : std::nullopt;
}

/// Whether the kernel's arguments only say how much work there is.
bool isUpToBlockAlone(const LaunchView &view, const Access &access) {
  const auto hasArgument = [&](Expr expr) {
    return llvm::any_of(inputsIn(expr), [&](Expr input) { return !view.isBlockSide(input); });
  };
  const auto endsData = [&](Expr test) {
    return test.op() == Op::IsNegative && test.has(trait::Block) &&
           !test.has(trait::DeviceCounter) && !anyIn(test, trait::Varying, [](Expr part) {
             return part.op() == Op::Remainder || part.op() == Op::Divide ||
                    part.op() == Op::BitAnd;
           });
  };
  return !access.offset.has(trait::Unreadable | trait::Block) && !hasArgument(access.offset) &&
         !access.guard.has(trait::Unreadable) &&
         llvm::all_of(conjunctsOf(access.guard), [&](Expr test) {
           const bool countsOtherRounds = test.has(trait::DeviceCounter) &&
                                          !test.has(trait::Position) &&
                                          !access.offset.has(trait::DeviceCounter);
           return !hasArgument(test) || endsData(test) || countsOtherRounds;
         });
}

} // namespace

std::optional<Overrun> overrunOfFilledArray(Solver &solver, const LaunchView &view,
                                            const Access &access) {
  const Buffer &array = *access.buffer;
  if (!view.isStandIn() || access.isWrite || array.kind != Buffer::Kind::Shared ||
      !array.bytes.exists() || !array.bytes.isConstant() || !isUpToBlockAlone(view, access) ||
      view.scenarios().empty())
    return std::nullopt;
  const int64_t bytes = array.bytes.constantPart();
  const Access *fill = fillOf(*view.launch.run, array);
  const std::optional<Scenario> filling =
      fill ? withFillingBlock(view, *fill, bytes) : std::nullopt;
  if (!filling)
    return std::nullopt;
  for (const bool isBefore : {true, false}) {
    const Expr isOutside = isBefore ? access.offset < 0 : access.offset + access.bytes > bytes;
    const Expr threads = (*filling)(view.isThread() && access.guard && isOutside);
    if (const Solution solution = solver.solve(threads))
      return Overrun{.access = &access,
                     .threads = threads,
                     .values = filling->with(solution.values),
                     .reach = (*filling)(access.offset),
                     .limit = bytes,
                     .isBeforeStart = isBefore,
                     .isGuarded = true,
                     .mayBreakContract = true};
  }
  return std::nullopt;
}

} // namespace dcu
