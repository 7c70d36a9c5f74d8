#pragma once

#include "analysis/model/Launch.h"
#include "analysis/solver/Prover.h"

namespace dcu {

/// The names in which a condition on a launch can be stated: those of the host code that leads to
/// it, or else the kernel's parameters. One condition never mixes the two, as `n` may be both.
class Naming {
public:
  enum class Side { Host, Kernel };

  /// A buffer as this side sees it.
  struct Handle {
    std::string name;
    /// The byte of the buffer that the name points at.
    Expr start = 0;
    int64_t elementBytes = 0;
  };

  Naming(const Launch &launch, Side side);

  bool canName(Expr expr);
  /// A bound on `value` for all threads where `facts` hold, in these names and short enough to
  /// read.
  std::optional<Expr> lowerBound(Prover &prover, Expr facts, Expr value);
  /// Empty if this side has no name for it.
  std::optional<Handle> handleOf(const Buffer &buffer) const;

  std::string text(Expr expr);
  /// `a <= b` for `b - a`.
  std::string textOfNotNegative(Expr sum);

private:
  std::optional<Expr> translate(Prover &prover, Expr expr);
  void addParameter(const std::string &name, Expr value);

  const Launch &launch;
  const Side side;
  /// Ties the parameters that are given a computed value to that value.
  Expr ties = 1;
  llvm::DenseMap<Expr, bool> nameable;
  Substitution renaming;
};

/// What the kernel calls `buffer`.
std::string nameIn(const Launch &launch, const Buffer &buffer);
/// The size of the elements that the user counts `buffer` in.
int64_t elementBytesOf(const Launch &launch, const Buffer &buffer, int64_t accessBytes);

} // namespace dcu
