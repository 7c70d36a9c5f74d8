#pragma once

#include "analysis/frontend/evaluate/memory/Value.h"

namespace dcu {

/// The values of what a loop changes without a closed form, inside the loop and after it.
struct Widening {
  const clang::ASTContext &context;
  /// The loop, as the reason for what it changes.
  const Origin *origin;
  /// See `Machine::anyThread`. Does not exist on the host.
  Expr anyThread;
  /// Stands in for that while an integer is alike in the threads of one iteration.
  Expr anyBlock;
  /// The loop runs for as long as the program's data says, whatever its sizes are.
  bool isDrivenByData = false;
  /// The loop's test depends on an input.
  bool hasRunTimeBound = false;
  /// Empty if the number of iterations has no closed form.
  std::optional<Expr> trips;
  /// Symbols from this id on were made inside the loop.
  unsigned firstNewId = 0;
  /// What `asInput` has made.
  llvm::SmallVector<Expr, 2> inputs;
  /// What stands for the data of any iteration, in a record that each fills anew.
  mutable llvm::SmallVector<const Supply *, 2> refills;

  /// An integer is one of `values`.
  Value unknownLike(const Value &value, Interval values = {}) const;
  /// Whether `value` stands for all of its kind, as what `unknownLike` and `asInput` give does.
  bool isAnyValue(const Value &value) const;
  std::optional<Value> widenPointer(const Value &head, const Value &next) const;
  /// A value for the top of the loop that covers `next` too; empty if `head` does.
  std::optional<Value> widen(const Value &head, const Value &next) const;
  std::optional<Value> widenRecord(const Value &head, const Value &next) const;
  /// An input in place of an unknown `head`, if the loop only ever sets it from the program's
  /// input, as one over the command line does. Empty otherwise.
  std::optional<Value> asInput(const Value &before, const Value &head, const Value &next);
  /// What the last iteration leaves in a variable whose value at the top says nothing.
  Value afterLoop(const Value &before, const Value &head, const Value &next) const;
  Expr totalAfterLoop(Expr before, Expr head, Expr next) const;
};

} // namespace dcu
