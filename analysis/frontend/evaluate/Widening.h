#pragma once

#include "analysis/frontend/evaluate/Value.h"

namespace dcu {

/// The values of what a loop changes without a closed form, inside the loop and after it.
struct Widening {
  const clang::ASTContext &context;
  /// See `Evaluator::anyThread`. Does not exist on the host.
  Expr anyThread;
  /// The loop runs for as long as the program's data says, whatever its sizes are.
  bool isDrivenByData = false;

  Value unknownLike(const Value &value) const;
  /// A value for the top of the loop that covers `next` too; empty if `head` does.
  std::optional<Value> widen(const Value &head, const Value &next) const;
  std::optional<Value> widenRecord(const Value &head, const Value &next) const;
  /// What the last iteration leaves in a variable whose value at the top says nothing.
  Value afterLoop(const Value &before, const Value &head, const Value &next) const;
};

} // namespace dcu
