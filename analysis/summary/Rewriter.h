#pragma once

#include "analysis/model/ExprWalk.h"
#include "analysis/model/Launch.h"

namespace dcu {

/// Replaces symbols and buffers throughout the model's values. What holds none of them is kept,
/// and what is shared stays shared. All binding must come before the first use.
class Rewriter {
public:
  void bind(Expr symbol, Quantity value);
  /// Pointers into `buffer` become pointers `offset` further into `other`, or null.
  void bind(const Buffer &buffer, const Buffer *other, Expr offset);

  Expr operator()(Expr expr) { return expr.exists() ? substitution(expr) : expr; }
  const Buffer *operator()(const Buffer *buffer);
  const Derivation *operator()(const Derivation *step);
  void update(Quantity &quantity);
  void update(Argument &argument);

private:
  Substitution substitution;
  llvm::DenseMap<Expr, const Derivation *> histories;
  llvm::DenseMap<const Buffer *, const Buffer *> buffers;
  llvm::DenseMap<const Buffer *, Expr> offsets;
  llvm::DenseMap<const Derivation *, const Derivation *> steps;
};

} // namespace dcu
