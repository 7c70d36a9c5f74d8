// A caller may keep rules that the code does not state, such as "the window is no wider than the
// image". An overrun that needs such a rule to be broken says little.
#pragma once

#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

/// Whether a rule of the caller's can rule an overrun out.
enum class Excuse { None, Unlikely, Likely };

struct OverrunQuestion {
  /// Some thread makes the access, outside the buffer.
  Expr condition;
  /// The readable part of the access's guard.
  Expr guard;
  bool isBeforeStart = false;
};

/// `question` has a solution in `scenario`.
Excuse excuseFor(Solver &solver, const LaunchView &view, const Access &access,
                 const Scenario &scenario, const OverrunQuestion &question);

} // namespace dcu
