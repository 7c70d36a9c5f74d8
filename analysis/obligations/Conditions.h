#pragma once

// What a caller has to meet for an access of one launch to be inside its buffer.

#include "analysis/obligations/AccessProver.h"
#include "analysis/obligations/Requirements.h"
#include "analysis/obligations/witness/LaunchView.h"

namespace dcu {

using Needs = llvm::SmallVector<Requirement, 2>;

class Conditions {
public:
  Conditions(const LaunchView &view, const LaunchFacts &given, AccessProver &proofs, Prover &prover,
             Solver &solver)
      : hostNames(view.launch, Naming::Side::Host), kernelNames(view.launch, Naming::Side::Kernel),
        view(view), given(given), proofs(proofs), prover(prover), solver(solver) {}

  bool isSizedByCaller(const Buffer &buffer) const;
  /// The symbols of `expr` that a caller chooses, and that may be negative under `facts`.
  ExprSet maybeNegative(Expr facts, Expr expr);
  std::optional<Needs> needsOf(const Access &access, Expr facts, Naming &naming);

  Naming hostNames;
  Naming kernelNames;
  /// Set when only `Access::fits` stood in the way of a condition.
  bool mayWrap = false;

private:
  std::optional<Needs> needsAtOnce(const Access &access, Expr facts, Naming &naming);
  /// A position is split by a side such as `width - 2`, which the caller has to keep above zero.
  std::optional<Needs> needsWithPositiveDivisors(const Access &access, Expr facts, Naming &naming);
  /// Adds the needs of each way that the unknown tests in the offset can go.
  bool addByCases(Needs &needs, const Access &access, Expr facts, Naming &naming,
                  unsigned &casesLeft);
  /// The loop has to end after one round, as a grid-stride loop does if the grid covers the data.
  std::optional<Needs> needsInOneRound(const Access &access, Expr facts, Naming &naming,
                                       Expr counter);
  std::optional<Needs> needsGiven(const ExprSet &notNegative, const Access &access, Expr facts,
                                  Naming &naming, const std::optional<Naming::Handle> &handle);
  std::optional<Expr> boundOf(Expr facts, Expr value, Naming &naming);
  /// Adds what makes `value` not negative, if anything is needed and a real caller could meet it.
  bool addRelation(Needs &needs, Expr facts, Expr value, Naming &naming);
  bool addRelationUnder(Needs &needs, Expr facts, Expr value, Naming &naming);

  const LaunchView &view;
  const LaunchFacts &given;
  AccessProver &proofs;
  Prover &prover;
  Solver &solver;
  std::optional<ExprSet> accelerating;
  llvm::DenseMap<std::tuple<Expr, Expr, Naming *>, std::optional<Expr>> bounds;
};

} // namespace dcu
