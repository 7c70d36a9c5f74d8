#pragma once

#include "analysis/model/Buffer.h"
#include "analysis/model/Derivation.h"
#include "analysis/model/KernelRun.h"

#include <array>
#include <vector>

namespace dcu {

/// A number with the way that the host came by it.
struct Quantity {
  Expr value;
  const Derivation *derivation = nullptr;
};

/// A value that the host hands to a kernel.
struct Argument {
  enum class Kind { Unknown, Integer, Real, Pointer, Record };

  Kind kind = Kind::Unknown;
  /// The parameter, field or captured variable; an array element's index.
  std::string name;
  /// An `Integer`, or a `Pointer`'s byte offset. For an `Unknown`, what it depends on, if anything.
  Quantity number;
  double real = 0;
  /// Null in a null `Pointer`.
  const Buffer *buffer = nullptr;
  /// The size of what a `Pointer` points to, as the kernel declares it.
  int64_t elementBytes = 0;
  std::vector<Argument> fields;
  /// Why it is `Unknown`.
  const Origin *origin = nullptr;
  /// When a `Pointer` with a `buffer` is null instead. Does not exist if it never is.
  Expr isNull;
};

/// One launch as the host reaches it. A launch in a helper is here once for each call.
struct Launch {
  /// Null for the launch that stands in when a kernel has none in view.
  const Site *site = nullptr;
  std::string kernelName;
  std::string kernelKey;
  std::array<Quantity, 3> grid;
  std::array<Quantity, 3> block;
  Expr sharedBytes;
  std::vector<Argument> arguments;
  /// What the host has copied to the `__constant__` variables that the kernel uses, by their names.
  std::vector<Argument> constants;
  /// The template's arguments, if the kernel is one that is not instantiated. Those that are not
  /// written, or are no numbers, do not exist.
  std::vector<Expr> templateNumbers;
  /// What holds when the host gets here: the branches taken and the checks passed.
  Expr condition;
  /// Loop starts, pointer offsets, divisions and other launches' arguments in the same host
  /// function: where to look for signs that the tail of a grid is seen to.
  const std::vector<const Derivation *> *tailUses = nullptr;
  /// Null if the kernel is not defined in this file, or `notFollowed`.
  const KernelRun *run = nullptr;
  /// Set if the kernel was not evaluated for this launch, here or in the file that defines it.
  const Origin *notFollowed = nullptr;
  /// Set if its values may rest on a global or a field that code out of view can change. A finding
  /// may rest on such a launch, but no proof.
  const Origin *guess = nullptr;
  /// It is reached from a function that is not `main`, whose parameters are inputs: for any caller.
  bool hasUnseenCallers = true;
  /// This is a copy in which sizes that were lost are inputs: see `withLostSizesAsInputs`.
  bool hasGuessedSizes = false;
  /// A stand-in for a kernel that the host names but does not launch, after it has asked the
  /// device for its wave size.
  bool mayBeForOtherWaves = false;
  /// A stand-in for a kernel that this file seems to launch, in a way that could not be followed.
  bool isForUnreadLaunch = false;

  Expr threadsPerBlock() const { return block[0].value * block[1].value * block[2].value; }
  /// The place of a thread in its block, in the order in which waves are filled.
  Expr rankOf(const std::array<Expr, 3> &thread) const {
    return (thread[2] * block[1].value + thread[1]) * block[0].value + thread[0];
  }
  /// Visits every argument, constant and field, with its dotted name.
  void forEachArgument(llvm::function_ref<void(const Argument &, const std::string &)> visit) const;
  /// Names the launch the same way in every evaluation of the same source.
  std::string key() const;
};

} // namespace dcu
