#pragma once

// The numbers that one iteration of a loop hands to the next.

#include "analysis/frontend/evaluate/interpreter/LoopFormulas.h"
#include "analysis/frontend/evaluate/interpreter/Widening.h"
#include "analysis/frontend/evaluate/memory/State.h"
#include "analysis/model/KernelRun.h"

namespace dcu {

/// A variable, or a field of one, that is any number at the top of the loop.
struct Carried {
  const Location *location;
  Value start, head, next;
};

/// The three states are those before the loop, and at the top and the end of an iteration.
std::vector<Carried> carriedBetween(const State &entry, const State &head, const State &next,
                                    const Widening &widening);

/// The value of each at the top of iteration `counter`. It does not exist where that is not known.
std::vector<Expr> formulasFor(llvm::ArrayRef<Carried> carried, Expr counter);

/// Gives each of the integers a narrower range than its type's in `state`, if it keeps to one and
/// is there as it is at the top. `repeats` holds at the end of an iteration. Returns whether any
/// did.
bool narrowRanges(llvm::ArrayRef<Carried> carried, Expr repeats, const Widening &widening,
                  State &state);

/// The unknowns at the top of a loop, each with the value that makes `head` the same as `entry` in
/// the first iteration.
LoopStarts startsOf(const State &entry, const State &head, Expr counter);

/// Whether a pointer that may be null `before` points into a buffer that is younger than `age`.
bool isAllocatedBetween(const clang::ASTContext &context, const State &before, const State &after,
                        int64_t age);

} // namespace dcu
