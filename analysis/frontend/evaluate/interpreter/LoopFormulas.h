#pragma once

// What can be said of a loop's tests and variables as functions of its iteration `counter`.

#include "analysis/model/ExprWalk.h"

namespace dcu {

/// What holds in each iteration that runs, given the loop's test. `k != n` holds again after `n`,
/// but a loop that tests it gets there only if it steps over `n`.
Expr monotonic(Expr condition, Expr counter);

/// The least `counter` for which `condition` fails, if that has a closed form.
std::optional<Expr> tripCount(Expr condition, Expr counter);
/// For a loop that may also end sooner: by the parts of `condition` that give a count.
std::optional<Expr> mostTrips(Expr condition, Expr counter);

/// Whether nothing but `counter` makes `value` differ between iterations.
bool isFixedBy(Expr value, Expr counter);

/// `condition` for the iteration before. What the loop's body does not know was another value then.
Expr inPreviousIteration(Expr condition, Expr counter);

/// The value at the top of an iteration of a variable that is `start` before the loop, and that
/// every iteration turns from any value `head` into `next`. Empty unless it moves one way.
std::optional<Expr> formulaFor(Expr start, Expr head, Expr next, Expr counter);

/// A variable that is `start` before a loop, and that an iteration turns from `head` into `next`.
struct Recurrence {
  Expr start;
  Expr head;
  Expr next;
};

/// For each variable, the values that it keeps within. `repeats` holds at the end of an iteration.
std::vector<Interval> rangesOf(llvm::ArrayRef<Recurrence> variables, Expr repeats);

} // namespace dcu
