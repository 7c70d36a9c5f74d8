#pragma once

// What one thread of a launch does, for any thread: the kernel evaluated with the launch's shape
// and arguments. Every operation has the `guard` under which a thread performs it, and an `order`
// that sorts operations of all kinds as the source does.

#include "analysis/model/Buffer.h"

#include <array>
#include <vector>

namespace dcu {

struct Operation {
  const Site *site = nullptr;
  Expr guard;
  unsigned order = 0;
};

struct Access : Operation {
  const Buffer *buffer = nullptr;
  /// In bytes.
  Expr offset;
  int64_t bytes = 0;
  bool isWrite = false;
  bool isAtomic = false;
  /// The number that is written, or what it was computed from.
  Expr value;
  /// A variable that is used by its name, which cannot be out of bounds.
  bool isByName = false;
  /// When the pointer is null instead. Does not exist if it never is.
  Expr isNull;
  /// `offset` is what the machine computes only if this holds: see `Marks::fits`.
  Expr fits = 1;
  /// What the type that is accessed demands of the address.
  int64_t alignment = 1;
  bool isVolatile = false;
  /// An atomic whose result is computed from what was there.
  bool accumulates = false;
  /// An instruction of PTX makes it, which has its own way to share the work among lanes.
  bool isInAssembly = false;
};

/// An access whose buffer or extent is not known.
struct UnresolvedAccess : Operation {
  const Origin *origin = nullptr;
  bool isThroughNull = false;
};

/// An `if` or a `switch`.
struct Branch : Operation {
  struct Arm {
    Expr condition;
    /// Arithmetic, calls, and stores of anything but a constant.
    unsigned work = 0;
    unsigned constantStores = 0;
  };

  /// Each thread takes exactly one. An `else if` chain is one branch.
  llvm::SmallVector<Arm, 2> arms;
  /// A condition uses a kernel argument, as tail and border guards do.
  bool usesArgument = false;
};

struct Barrier : Operation {};

/// An operation across the lanes of a wave.
struct WaveOperation : Operation {
  enum class Kind {
    Ballot,
    Vote,
    Shuffle,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    Sync,
    Collective,    ///< A library's reduction or scan over `width` lanes.
    NarrowLaneBit, ///< `1 << lane` in 32 bits.
  };

  Kind kind = Kind::Sync;
  /// The source lane, distance or xor mask of a shuffle.
  Expr lane;
  /// These exist only if the call gives them.
  Expr width;
  Expr mask;
  /// The condition that a ballot collects.
  Expr vote;
  /// Where the 64 bits of a ballot are cut to 32.
  const Site *narrowedAt = nullptr;
  /// Where the constant that `lane` comes from is defined.
  const Place *constant = nullptr;
  /// Made by a library, such as cooperative groups, and not written by the user.
  bool isInLibrary = false;
  /// Where the constant that is its `mask` is defined.
  const Place *maskConstant = nullptr;
  /// When a shuffle's result is read from its variable. Does not exist if it is used at once.
  Expr usedIf;
  /// A ballot's upper 32 bits are taken out too.
  bool isReadInHalves = false;

  bool isShuffle() const { return kind >= Kind::Shuffle && kind <= Kind::ShuffleXor; }
};

/// 32-bit arithmetic whose result goes into an address.
struct NarrowIndex : Operation {
  Expr value;
  bool isSigned = false;
  /// Cut from 64 bits, not computed in 32.
  bool isConversion = false;
  /// The source keeps the result in 64 bits, and so expects it to need them.
  bool isKeptWide = false;
};

/// A comparison of a thread's position with a bound that is the same for all threads, or for all of
/// one item of a batch. It is here even if the launch is such that it always goes one way, and so
/// is in no guard.
struct BoundTest : Operation {
  /// The two sides of `position < end`, whichever way the source puts that.
  Expr position;
  Expr end;
  bool isOfArgument = false;
  /// The source has `position <= size`, where `end` is more than the size.
  bool isInclusive = false;
  /// Where `end` is multiplied in an `int`, if it is.
  const Site *narrowProduct = nullptr;
  /// It is in an `assert`, so it does not say which positions are wanted.
  bool isAsserted = false;
};

/// `position < end`, along an axis where the launch has one block of one thread.
struct IdleTest : Operation {
  Expr position;
  Expr end;
  unsigned axis = 0;
};

/// A test of whether a value from the data is negative, or is -1.
struct SignTest : Operation {
  Expr value;
};

/// A division of a size by what is the same for all threads.
struct SizeQuotient : Operation {
  Expr size;
  Expr piece;
};

/// The unknowns that a loop carries from round to round, each with its value in the first.
using LoopStarts = std::vector<std::pair<Expr, Expr>>;

/// A loop that was not unrolled: its body stands once, for iteration `counter`.
struct Loop {
  Expr counter;
  unsigned firstOrder = 0;
  unsigned endOrder = 0;
  LoopStarts starts;
};

inline bool isInLoop(const Operation &operation, const Loop &loop) {
  return loop.firstOrder <= operation.order && operation.order < loop.endOrder;
}

/// A macro or a constant of file scope.
struct NamedConstant {
  std::string name;
  Expr value;
  const Place *declaration = nullptr;
};

struct KernelRun {
  std::string name;
  /// See `kernelKey`.
  std::string key;
  const Place *place = nullptr;
  std::array<Expr, 3> threadIndex;
  std::array<Expr, 3> blockIndex;

  std::vector<Access> accesses;
  /// Those that a call which is not followed may make. They get a verdict, and give no finding.
  std::vector<Access> quietAccesses;
  std::vector<UnresolvedAccess> unresolvedAccesses;
  /// The source's other accesses: unreachable, or inside a variable of the thread by their form.
  std::vector<const Place *> harmlessAccesses;
  std::vector<Branch> branches;
  std::vector<Barrier> barriers;
  std::vector<WaveOperation> waveOperations;
  std::vector<BoundTest> boundTests;
  std::vector<IdleTest> idleTests;
  std::vector<SignTest> signTests;
  std::vector<SizeQuotient> quotients;
  /// Failed assertions and traps, which end the whole launch. They have no site.
  std::vector<Operation> aborts;
  std::vector<NarrowIndex> narrowIndices;
  /// Products of sizes and positions that the source takes care to compute in 64 bits.
  std::vector<Expr> wideProducts;
  std::vector<Loop> loops;
  /// Those that the kernel uses.
  std::vector<NamedConstant> constants;
  /// The remainders that the kernel computes from its arguments, as dividend and divisor.
  std::vector<std::pair<Expr, Expr>> remainders;
  std::vector<const Buffer *> sharedArrays;

  /// The positions of the integer parameters that have a name and are never used.
  std::vector<unsigned> unusedIntegers;
  /// Axes whose `gridDim` the kernel reads, as `trait::block`.
  Traits readsGridSize = 0;
  bool readsBlockSize = false;
  /// It takes a pointer that only code for other builds uses.
  bool hasUsesForOtherBuilds = false;
  /// Where the kernel reads `warpSize`.
  std::vector<const Site *> warpSizeReads;
  const Site *prints = nullptr;
  std::optional<int64_t> launchBound;
  const Place *launchBoundPlace = nullptr;
  /// Code that is not in view may hold barriers and accesses too.
  std::vector<unsigned> opaqueCallOrders;
  /// Those of them that are not, by their form or their place, unlikely to hold a barrier. They
  /// have no site.
  std::vector<Barrier> hiddenBarriers;
  /// Evaluation reached the end of the kernel within its budget and could read all of it, and it
  /// leaves no work to another kernel.
  bool isComplete = true;
  /// Code that was not evaluated: it did not compile, or a budget was spent.
  std::vector<const Origin *> skipped;

  /// It is complete, but for code that did not compile. That counts as a call out of view.
  bool isReadToEnd() const { return isComplete || (!skipped.empty() && hasNoHoles(skipped)); }
};

} // namespace dcu
