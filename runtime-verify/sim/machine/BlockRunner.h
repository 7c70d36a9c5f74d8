#pragma once

#include "runtime-verify/sim/machine/MemoryUnit.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace dcu::sim {

/// Runs blocks of threads, one at a time, on the calling thread. The lanes of a wave run in
/// lockstep, and the waves take turns.
class BlockRunner {
public:
  BlockRunner(const Program &program, const Launch &launch, const Limits &limits,
              Observer &observer);

  /// The host memory that one runner takes.
  static uint64_t bytesNeeded(const Program &program, const Launch &launch);

  /// `goOn` is asked now and then; when it says no, the block is left unfinished.
  llvm::Error run(uint64_t block, llvm::function_ref<bool()> goOn);

private:
  /// Lanes that wait to run a basic block.
  struct Path {
    uint32_t block;
    LaneMask lanes;
  };

  struct Wave {
    WaveId id;
    /// The lanes that have a thread, and those of them that have not returned.
    LaneMask populated = 0;
    LaneMask live = 0;
    /// Sorted with the earliest block last.
    llvm::SmallVector<Path, 8> paths;
    bool atBarrier = false;
    std::array<Register, 3> threadIndex;
    std::vector<Register> kept;
  };

  void start(uint64_t block);
  void takeTurn(Wave &wave);
  void execute(const Instruction &instruction, Wave &wave, LaneMask active);
  void compute(const Instruction &instruction, LaneMask active);
  void mark(const Instruction &instruction, const Wave &wave, LaneMask lanes);
  void keep(Register &to, Register &from, const Wave &wave, LaneMask active);
  void readSpecial(uint64_t which, Wave &wave, Register &result);
  void shuffle(const Instruction &instruction, const Wave &wave, LaneMask active);
  void print(const Instruction &instruction, LaneMask active);
  LaneMask lanesEqualTo(Register &value, uint64_t wanted) const;
  void leave(const Block &block, Wave &wave, LaneMask active);
  void branch(const Block &block, Wave &wave, LaneMask active);
  void follow(const Edge &edge, Wave &wave, LaneMask lanes);
  Register &operand(RegisterId id) { return banks[id.bank][id.index]; }

  const Program &program;
  const Launch &launch;
  const Limits &limits;
  Observer &observer;
  MaskOps masks = maskOps();
  MemoryUnit memory;
  std::vector<Register> constants;
  std::vector<Register> temporaries;
  std::vector<Wave> waves;
  std::array<Register *, 3> banks{};

  std::array<uint64_t, 3> blockIndex{};
  uint64_t steps = 0;
  uint64_t votes = 0;
  uint64_t votesAtLastBarrier = 0;
  const Instruction *markedBounds = nullptr;
  const Instruction *failed = nullptr;
};

} // namespace dcu::sim
