#pragma once

// Where a header is missing or a template is not instantiated, `x.size()` has no type. Its value is
// opaque, but carries the unknown that it is if the code goes on to use it as a number.

#include "analysis/frontend/evaluate/memory/Value.h"

namespace dcu {

bool mayBeNumber(const Value &value);

/// `value`, which may be a number if it is opaque for want of code. Those that have the same
/// `text` are taken for one size wherever sizes are guessed.
Value asPossibleNumber(Value value, llvm::StringRef text);

/// The result of a call that was not followed, remembering the one or two numbers that it is of.
Value asResultFor(Value result, llvm::ArrayRef<Value> arguments);

/// The integer, if `value` may be one; else `value`.
Value asNumber(Value value);

} // namespace dcu
