#pragma once

#include "runtime-verify/sim/machine/LaneOps.h"

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace dcu::sim {

/// A buffer or a variable: what an access is checked against.
struct Region {
  enum class Space { Global, Shared, Private };

  std::string name;
  Space space = Space::Global;
  uint64_t size = 0;
  /// The contents of a `Global` region.
  uint8_t *data = nullptr;
  /// Where the others start in a block's shared memory or a thread's private memory.
  uint64_t frameOffset = 0;
  /// Index into `Launch::buffers`, or -1 for a variable.
  int buffer = -1;

  /// The region of null, and of a number that is used as a pointer.
  bool isNowhere() const { return name.empty() && buffer < 0 && size == 0; }
};

/// A line of the user's code.
struct SourceLine {
  /// Without its folder.
  std::string file;
  unsigned number = 0;

  auto operator<=>(const SourceLine &) const = default;
};

/// Index into `Program::lines`; 0 for none.
using LineId = uint16_t;
constexpr LineId MaxLineId = 0x7fff;

struct RegisterId {
  /// A `Temporary` lives within one basic block, so all waves share it, and masked lanes may be
  /// overwritten. Each wave has its own `Kept` registers, which change only in active lanes.
  enum Bank : uint32_t { Constant, Temporary, Kept };

  Bank bank : 2 = Constant;
  uint32_t index : 30 = 0;

  bool operator==(const RegisterId &) const = default;
};

/// What `__sim_special` reads. The first four have three dimensions each. The sizes are constants
/// in a `Program`; `Op::ReadSpecial` reads the others.
enum class Special {
  ThreadIndex = 0,
  BlockIndex = 3,
  BlockSize = 6,
  GridSize = 9,
  WaveSize = 12,
  Lane,
  /// How many threads voted yes before the last barrier.
  Votes,
  Clock,
};

enum class Op : uint8_t {
  /// `result = compute(a, b, c, detail)`
  Compute,
  /// `result = a` in the active lanes.
  Keep,
  ReadSpecial,
  /// `result = *a`
  Load,
  /// `*a = b`
  Store,
  /// `result = *a; *a = compute(*a, b, c, detail)`, atomically.
  Update,
  /// `memmove(a, b, c)`
  Copy,
  /// `memset(a, b, c)`
  Fill,
  /// Orders this wave's accesses as other blocks see them.
  Fence,
  /// The mask of the active lanes in which `a` is not zero.
  Ballot,
  /// The `a` of lane `b`, or zero if that lane is not active.
  Shuffle,
  /// Adds the active lanes in which `a` is not zero to the block's votes.
  Vote,
  /// `printf`, with the arguments `Program::prints[detail]`.
  Print,
  /// Ends the run with `Program::failures[detail]`.
  Fail,
  // These mark the flagged operation, in the lanes where `c` is not zero.
  /// The bounds of the next `MarkAccess`: `b` bytes at `a`, or if that is null, its region.
  MarkBounds,
  /// `b` bytes at `a` are about to be accessed.
  MarkAccess,
  /// Arm `a` is about to be taken.
  MarkBranch,
  /// A call is about to be made. `detail` tells inlined copies of the mark apart.
  MarkCall,
};

struct Instruction {
  Op op = Op::Compute;
  /// The width of an access.
  uint8_t bytes = 0;
  bool isAtomic = false;
  /// What the compiler takes `a`, and the `b` of a `Copy`, to be a multiple of.
  uint8_t alignment = 1, sourceAlignment = 1;
  LineId line = 0;
  RegisterId result, a, b, c;
  uint64_t detail = 0;
  LaneOp compute;
};

struct Edge {
  struct Move {
    RegisterId to, from;
  };

  uint32_t target = 0;
  /// Sets the target's phi nodes. No move reads what another writes.
  std::vector<Move> moves;
};

/// A basic block.
struct Block {
  enum class Exit { Return, Jump, Barrier, Branch };

  struct Case {
    uint64_t value;
    uint32_t edge;
  };

  std::vector<Instruction> code;
  Exit exit = Exit::Return;
  /// That of a `Barrier`.
  LineId line = 0;
  /// A `Branch` takes the edge of the case that `condition` equals, or else edge 0.
  RegisterId condition;
  std::vector<Case> cases;
  std::vector<Edge> edges;
  /// It ends in the branch that a `MarkBranch` announces.
  bool isFlagged = false;
  /// How many IR instructions it stands for.
  uint32_t cost = 1;
  /// The edge of the flagged branch that all paths to this block take, or -1.
  int arm = -1;
};

/// A kernel, decoded for one launch.
struct Program {
  /// Every block comes after those that lead to it, but for loops, and a loop's blocks come before
  /// those that follow the loop. Running the earliest block at which any lane waits therefore
  /// joins split lanes at their post-dominator, if not sooner.
  std::vector<Block> blocks;
  /// Constant 0 is zero.
  std::vector<uint64_t> constants{0};
  uint32_t temporaries = 0;
  uint32_t keptRegisters = 0;

  std::vector<Region> regions;
  /// Holds the `data` of variables.
  std::deque<std::vector<uint8_t>> storage;
  uint64_t sharedBytes = 0;
  uint64_t privateBytes = 0;

  std::vector<std::string> failures;
  std::vector<std::vector<RegisterId>> prints;
  std::vector<SourceLine> lines{{}};
  /// It has a fence, a lock or a volatile access, with which blocks can order their work.
  bool ordersBlocks = false;
};

} // namespace dcu::sim
