#pragma once

// Proofs that an access of one launch is inside its buffer.

#include "analysis/obligations/LaunchFacts.h"
#include "analysis/solver/Prover.h"
#include "analysis/solver/Solver.h"

namespace dcu {

/// The bytes between the end of `access` and that of its buffer, which must have a size.
Expr roomAfter(const Access &access);

/// `access` without the tests that do not bear on it, or the premises on which they were read.
/// Empty if it has no such premise.
std::optional<Access> withoutOtherTests(Access access);

class AccessProver {
public:
  AccessProver(const Launch &launch, const LaunchFacts &given, Prover &prover, Solver &solver)
      : launch(launch), given(given), prover(prover), solver(solver) {}

  bool holds(Expr facts, Expr notNegative);
  bool isInside(const Access &access, Expr facts);
  bool fits(const Access &access, Expr facts);
  /// A thread's guard is read on the premise that the sizes in it fit, so it cannot show that.
  Expr factsFor(Expr fit, Expr facts) const;
  bool refutes(Expr facts, Expr condition);
  /// The dearer proofs. `hasSigns` says that no input in the offset may be negative.
  bool isInsideBySearch(const Access &access, Expr facts, bool hasSigns);

private:
  /// The slower procedures, which need no lucky order of steps.
  bool holdsBySearch(Expr facts, Expr notNegative);
  /// Most proofs do not depend on how the host chose a size, and going through the ways is dear.
  bool isInsideForAnyOption(const Access &access, Expr facts);
  /// A stride that a loop doubles or halves has few values, and a mask made of one is plain.
  bool isInsideForEachPower(const Access &access, Expr facts);

  const Launch &launch;
  const LaunchFacts &given;
  Prover &prover;
  Solver &solver;
  llvm::DenseMap<std::pair<Expr, Expr>, bool> answers;
};

} // namespace dcu
