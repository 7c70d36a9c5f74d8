#include "runtime-verify/sim/machine/BlockRunner.h"

#include "runtime-verify/sim/machine/TooLargeError.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <atomic>
#include <numeric>

namespace dcu::sim {
namespace {

/// A wave gives way after this many instructions, as it may be waiting for another to set a flag.
constexpr uint64_t StepsPerTurn = 1 << 14;

/// For one or two lanes, a scalar loop beats one over the whole wave.
bool areFew(LaneMask lanes) {
  lanes &= lanes - 1;
  return !(lanes & (lanes - 1));
}

template <typename Count> std::array<uint64_t, 3> coordinates(uint64_t number, const Count &size) {
  return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
}

} // namespace

BlockRunner::BlockRunner(const Program &program, const Launch &launch, const Limits &limits,
                         Observer &observer)
    : program(program), launch(launch), limits(limits), observer(observer),
      memory(program, launch, observer), constants(program.constants.size()),
      temporaries(program.temporaries), waves(launch.wavesPerBlock()) {
  for (size_t index = 0; index < constants.size(); ++index)
    constants[index].setUniform(program.constants[index]);
  banks[RegisterId::Constant] = constants.data();
  banks[RegisterId::Temporary] = temporaries.data();

  for (unsigned index = 0; index < waves.size(); ++index) {
    Wave &wave = waves[index];
    wave.id = {.index = index, .firstThread = index * launch.waveSize};
    const unsigned threads =
        std::min(launch.waveSize, launch.threadsPerBlock() - wave.id.firstThread);
    wave.populated = lowBits(threads);
    wave.kept.resize(program.keptRegisters);
    for (unsigned axis = 0; axis < 3; ++axis) {
      uint64_t *values = wave.threadIndex[axis].overwrite();
      for (unsigned lane = 0; lane < threads; ++lane)
        values[lane] = coordinates(wave.id.firstThread + lane, launch.block)[axis];
      if (llvm::all_equal(llvm::ArrayRef(values, threads)))
        wave.threadIndex[axis].setUniform(values[0]);
    }
  }
}

uint64_t BlockRunner::bytesNeeded(const Program &program, const Launch &launch) {
  const uint64_t registers = program.constants.size() + program.temporaries +
                             uint64_t{program.keptRegisters} * launch.wavesPerBlock();
  return registers * sizeof(Register) + program.sharedBytes +
         program.privateBytes * launch.threadsPerBlock();
}

void BlockRunner::start(uint64_t block) {
  blockIndex = coordinates(block, launch.grid);
  steps = votes = votesAtLastBarrier = 0;
  memory.startBlock();
  observer.blockStarted();
  for (Wave &wave : waves) {
    wave.id.block = block;
    wave.live = wave.populated;
    wave.paths.assign({Path{0, wave.live}});
    wave.atBarrier = false;
    observer.waveStarted(wave.id, wave.live);
  }
}

llvm::Error BlockRunner::run(uint64_t block, llvm::function_ref<bool()> goOn) {
  start(block);
  uint64_t nextQuestion = StepsPerTurn;
  while (true) {
    bool running = false, waiting = false;
    for (Wave &wave : waves) {
      takeTurn(wave);
      if (failed)
        return llvm::createStringError(program.failures[failed->detail]);
      waiting |= wave.atBarrier;
      running |= !wave.atBarrier && !wave.paths.empty();
    }
    if (!running && !waiting)
      return llvm::Error::success();
    if (steps > limits.stepsPerBlock)
      return llvm::make_error<TooLargeError>(
          "the kernel did not end: a block was still running after " +
          llvm::Twine(limits.stepsPerBlock) + " instructions");
    if (steps >= nextQuestion) {
      nextQuestion = steps + StepsPerTurn;
      if (!goOn())
        return llvm::Error::success();
    }
    // As on AMD hardware, a barrier waits for whole waves, and not for those that have ended.
    if (!running) {
      observer.barrierReleased(block);
      votesAtLastBarrier = std::exchange(votes, 0);
      for (Wave &wave : waves)
        wave.atBarrier = false;
    }
  }
}

void BlockRunner::takeTurn(Wave &wave) {
  banks[RegisterId::Kept] = wave.kept.data();
  const uint64_t end = steps + StepsPerTurn;
  while (!wave.paths.empty() && !wave.atBarrier && steps < end && !failed) {
    const Path path = wave.paths.pop_back_val();
    const Block &block = program.blocks[path.block];
    steps += block.cost;
    observer.entered(wave.id, block, path.lanes);
    for (const Instruction &instruction : block.code) {
      execute(instruction, wave, path.lanes);
      // What follows would work on a result that was never computed.
      if (instruction.op == Op::Fail)
        return;
    }
    leave(block, wave, path.lanes);
  }
}

inline void BlockRunner::execute(const Instruction &instruction, Wave &wave, LaneMask active) {
  if (instruction.op == Op::Compute)
    return compute(instruction, active);
  Register &result = operand(instruction.result), &a = operand(instruction.a);
  Register &b = operand(instruction.b), &c = operand(instruction.c);
  const MemoryUnit::Issue issue{instruction, wave.id, active};
  switch (instruction.op) {
  case Op::Keep:
    return keep(result, a, wave, active);
  case Op::ReadSpecial:
    return readSpecial(instruction.detail, wave, result);
  case Op::Load:
    return memory.load(issue, a, result);
  case Op::Store:
    return memory.store(issue, a, b);
  case Op::Update:
    return memory.update(issue, a, b, c, result);
  case Op::Copy:
    return memory.copy(issue, a, b, c);
  case Op::Fill:
    return memory.fill(issue, a, b, c);
  case Op::Fence:
    return std::atomic_thread_fence(std::memory_order_seq_cst);
  case Op::Ballot:
    return result.setUniform(active & ~lanesEqualTo(a, 0));
  case Op::Shuffle:
    return shuffle(instruction, wave, active);
  case Op::Print:
    return print(instruction, active);
  case Op::Vote:
    votes += laneCount(active & ~lanesEqualTo(a, 0));
    return;
  case Op::Fail:
    failed = failed ? failed : &instruction;
    return;
  case Op::MarkBounds:
    markedBounds = &instruction;
    return;
  default:
    return mark(instruction, wave, active & ~lanesEqualTo(c, 0));
  }
}

void BlockRunner::mark(const Instruction &instruction, const Wave &wave, LaneMask lanes) {
  if (!lanes)
    return;
  if (instruction.op == Op::MarkBranch)
    return observer.flaggedBranch(wave.id, lanes, operand(instruction.a));
  if (instruction.op == Op::MarkCall)
    return observer.flaggedCall(wave.id, lanes, instruction.detail);
  observer.flaggedAccess(wave.id, {lanes, operand(instruction.a).lanes(),
                                   operand(instruction.b).at(firstLane(lanes)), program.regions,
                                   operand(markedBounds->a), operand(markedBounds->b)});
}

inline void BlockRunner::compute(const Instruction &instruction, LaneMask active) {
  Register &result = operand(instruction.result), &a = operand(instruction.a);
  Register &b = operand(instruction.b), &c = operand(instruction.c);
  const LaneOp &op = instruction.compute;
  if (a.isUniform() && b.isUniform() && c.isUniform())
    return result.setUniform(op.one(a.at(0), b.at(0), c.at(0), instruction.detail));
  uint64_t *values = result.overwrite();
  if (op.all && !areFew(active))
    return op.all(values, a.lanes(), b.lanes(), c.lanes(), instruction.detail);
  forEachLane(active, [&](unsigned lane) {
    values[lane] = op.one(a.at(lane), b.at(lane), c.at(lane), instruction.detail);
  });
}

void BlockRunner::keep(Register &to, Register &from, const Wave &wave, LaneMask active) {
  const bool allLanes = active == wave.live;
  if (from.isUniform() && allLanes)
    return to.setUniform(from.at(0));
  masks.copy(allLanes ? to.overwrite() : to.update(), from.lanes(), active);
}

void BlockRunner::readSpecial(uint64_t which, Wave &wave, Register &result) {
  const uint64_t axis = which < static_cast<uint64_t>(Special::WaveSize) ? which % 3 : 0;
  switch (static_cast<Special>(which - axis)) {
  case Special::ThreadIndex:
    return keep(result, wave.threadIndex[axis], wave, wave.live);
  case Special::BlockIndex:
    return result.setUniform(blockIndex[axis]);
  case Special::Lane: {
    uint64_t *values = result.overwrite();
    return std::iota(values, values + MaxLanes, 0);
  }
  case Special::Votes:
    return result.setUniform(votesAtLastBarrier);
  default:
    return result.setUniform(steps & lowBits(32));
  }
}

void BlockRunner::shuffle(const Instruction &instruction, const Wave &wave, LaneMask active) {
  const Register &value = operand(instruction.a), &source = operand(instruction.b);
  uint64_t *values = operand(instruction.result).overwrite();
  forEachLane(active, [&](unsigned lane) {
    const unsigned from = source.at(lane) & (launch.waveSize - 1);
    values[lane] = active >> from & 1 ? value.at(from) : 0;
    if (!(active >> from & 1))
      observer.shuffledIdleLane(wave.id, instruction.line, lane, from);
  });
}

void BlockRunner::print(const Instruction &instruction, LaneMask active) {
  forEachLane(active, [&](unsigned lane) {
    observer.printed(llvm::map_to_vector(program.prints[instruction.detail],
                                         [&](RegisterId id) { return operand(id).at(lane); }));
  });
}

LaneMask BlockRunner::lanesEqualTo(Register &value, uint64_t wanted) const {
  if (value.isUniform())
    return value.at(0) == wanted ? lowBits(MaxLanes) : 0;
  return masks.within(value.lanes(), wanted, 0);
}

void BlockRunner::leave(const Block &block, Wave &wave, LaneMask active) {
  switch (block.exit) {
  case Block::Exit::Return:
    wave.live &= ~active;
    return;
  case Block::Exit::Barrier:
    wave.atBarrier = true;
    [[fallthrough]];
  case Block::Exit::Jump:
    return follow(block.edges.front(), wave, active);
  case Block::Exit::Branch:
    return branch(block, wave, active);
  }
}

void BlockRunner::branch(const Block &block, Wave &wave, LaneMask active) {
  llvm::SmallVector<LaneMask, 4> taken(block.edges.size());
  for (const Block::Case &entry : block.cases) {
    const LaneMask lanes = active & lanesEqualTo(operand(block.condition), entry.value);
    taken[entry.edge] |= lanes;
    active &= ~lanes;
  }
  taken[0] |= active;
  if (block.isFlagged)
    observer.branched(wave.id, taken);
  for (size_t edge = 0; edge < taken.size(); ++edge)
    if (taken[edge])
      follow(block.edges[edge], wave, taken[edge]);
}

void BlockRunner::follow(const Edge &edge, Wave &wave, LaneMask lanes) {
  for (const Edge::Move &move : edge.moves)
    keep(operand(move.to), operand(move.from), wave, lanes);
  if (wave.paths.empty())
    return wave.paths.push_back({edge.target, lanes});
  auto *place = wave.paths.end();
  while (place != wave.paths.begin() && place[-1].block < edge.target)
    --place;
  if (place != wave.paths.begin() && place[-1].block == edge.target)
    place[-1].lanes |= lanes;
  else
    wave.paths.insert(place, Path{edge.target, lanes});
}

} // namespace dcu::sim
