#include "checks/support/Crowding.h"

#include "checks/support/Lanes.h"

namespace dcu {
namespace {

/// The first scenario of a stand-in, with a second index on each side that the kernel uses.
Scenario withUsedSides(const LaunchView &view) {
  Assignment inputs = view.scenarios().front().inputs;
  const Traits axes = axesInAddressesOf(*view.launch.run);
  for (unsigned axis = 1; axis < 3; ++axis)
    for (const auto &[side, index] :
         {std::pair(view.launch.grid[axis].value, trait::block(axis)),
          std::pair(view.launch.block[axis].value, trait::thread(axis))})
      if ((axes & index) != 0 && inputs.lookup(side) == 1)
        inputs[side] = 2;
  return Scenario(inputs);
}

/// The first scenario, with more data if that is needed for a second block.
Scenario withSeveralBlocks(const LaunchView &view) {
  constexpr int64_t MoreData = 1024;
  const std::array<Quantity, 3> &grid = view.launch.grid;
  const Expr blocks = grid[0].value * grid[1].value * grid[2].value;
  const Scenario &first = view.scenarios().front();
  // A kernel that does not tell its blocks apart is meant for one.
  const bool usesBlock = llvm::any_of(view.launch.run->accesses, [](const Access &access) {
    return access.offset.has(trait::block(0));
  });
  if (!usesBlock || first.valueOf(blocks) != 1)
    return first;
  for (const Expr input : inputsIn(grid[0].value))
    if (const std::optional<Scenario> larger =
            view.raising(first, ExprSet(&input, &input + 1), MoreData);
        larger && larger->valueOf(blocks) > 1)
      return *larger;
  return first;
}

} // namespace

Traits axesInAddressesOf(const KernelRun &run) {
  Traits axes = 0;
  for (const Access &access : run.accesses)
    if (!access.offset.has(trait::Unreadable))
      axes |= access.offset.traits() & trait::Position;
  return axes;
}

Scenario crowdedScenarioOf(const LaunchView &view) {
  return view.isStandIn() ? withUsedSides(view) : withSeveralBlocks(view);
}

std::optional<int64_t> elementsIfCrowded(const LaunchView &view, const Scenario &scenario,
                                         const Access &access) {
  constexpr int64_t MostThreads = 4096;
  const Interval range = access.offset.range();
  int64_t bytes = range.within({0, INT32_MAX}) ? range.high - range.low + access.bytes : INT32_MAX;
  if (access.buffer->bytes.exists())
    bytes = std::min(bytes, access.buffer->bytes.constant().value_or(bytes));
  const int64_t elements = bytes / access.bytes;
  const std::vector<BlockLanes> ends =
      elements < MostThreads ? BlockLanes::atEnds(view, scenario) : std::vector<BlockLanes>();
  if (ends.empty())
    return std::nullopt;
  const BlockLanes &lanes = ends.front();
  const int64_t blocks = std::min(scenario.valueOf(view.launch.grid[0].value).value_or(1),
                                  MostThreads / lanes.threads() + 1);
  Tape tape = lanes.tapeOf(access.guard);
  int64_t threads = 0;
  for (int64_t block = 0; block < blocks; ++block) {
    tape.set(view.launch.run->blockIndex[0], block);
    for (int64_t thread = 0; thread < lanes.threads(); ++thread) {
      lanes.evaluate(tape, thread);
      threads += tape.holds();
    }
  }
  return threads > elements ? std::optional(elements) : std::nullopt;
}

} // namespace dcu
