#include "checks/support/Lanes.h"

namespace dcu {

std::optional<BlockLanes> BlockLanes::inMiddle(const LaunchView &view, const Scenario &scenario) {
  constexpr int64_t MaxThreads = 1024;
  BlockLanes lanes;
  lanes.run = view.launch.run;
  lanes.scenario = &scenario;
  for (unsigned axis = 0; axis < 3; ++axis) {
    lanes.shape[axis] = scenario.valueOf(view.launch.block[axis].value).value_or(0);
    lanes.block[axis] = (scenario.valueOf(view.launch.grid[axis].value).value_or(1) - 1) / 2;
    if (lanes.shape[axis] < 1 || lanes.shape[axis] > MaxThreads)
      return std::nullopt;
  }
  return lanes.threads() <= MaxThreads ? std::optional(lanes) : std::nullopt;
}

std::vector<BlockLanes> BlockLanes::atEnds(const LaunchView &view, const Scenario &scenario) {
  const std::optional<BlockLanes> middle = inMiddle(view, scenario);
  std::vector<BlockLanes> ends;
  if (!middle)
    return ends;
  ends.assign(2, *middle);
  ends.front().block = {};
  for (unsigned axis = 0; axis < 3; ++axis)
    ends.back().block[axis] = scenario.valueOf(view.launch.grid[axis].value).value_or(1) - 1;
  if (ends.front().block == ends.back().block)
    ends.pop_back();
  return ends;
}

Assignment BlockLanes::values() const {
  Assignment all = scenario->inputs;
  for (unsigned axis = 0; axis < 3; ++axis)
    if (run->blockIndex[axis].symbol())
      all[run->blockIndex[axis]] = block[axis];
  return all;
}

Tape BlockLanes::tapeOf(llvm::ArrayRef<Expr> roots, int64_t iteration) const {
  llvm::SmallVector<Expr, 4> known;
  for (const Expr root : roots)
    known.push_back((*scenario)(root));
  Tape tape(known);
  for (const Expr symbol : tape.symbols())
    if (!symbol.has(trait::Unreadable))
      tape.set(symbol, symbol.has(trait::DeviceCounter) ? iteration : 0);
  for (unsigned axis = 0; axis < 3; ++axis)
    tape.set(run->blockIndex[axis], block[axis]);
  return tape;
}

void BlockLanes::evaluate(Tape &tape, int64_t thread) const {
  for (unsigned axis = 0; axis < 3; ++axis) {
    tape.set(run->threadIndex[axis], thread % shape[axis]);
    thread /= shape[axis];
  }
  tape.evaluate();
}

int64_t sharedBytesOf(const Launch &launch) {
  int64_t bytes = launch.sharedBytes.constant().value_or(0);
  if (launch.run)
    for (const Buffer *array : launch.run->sharedArrays)
      if (array->kind == Buffer::Kind::Shared && array->bytes.exists())
        bytes += array->bytes.constant().value_or(0);
  return bytes;
}

Expr withoutUnreadable(Expr guard) {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(guard);
  llvm::erase_if(parts, [](Expr part) { return part.has(trait::Unreadable); });
  return allOf(parts);
}

} // namespace dcu
