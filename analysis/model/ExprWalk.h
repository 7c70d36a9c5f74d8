#pragma once

// Looking into expressions and rewriting them.

#include "analysis/model/Expr.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

namespace dcu {

using ExprSet = llvm::SmallSetVector<Expr, 8>;
/// Values for symbols.
using Assignment = llvm::MapVector<Expr, int64_t>;

/// The distinct subexpressions of `root` that have one of `traits` and are accepted.
ExprSet findIn(Expr root, Traits traits, llvm::function_ref<bool(Expr)> accept);
/// Whether there is one.
bool anyIn(Expr root, Traits traits, llvm::function_ref<bool(Expr)> accept);

/// Whether `symbol` has a name, and one value for a whole launch: a number that a template's
/// arguments fix, or a part of a `__constant__` variable, which is loaded from no address.
bool isNamedConstant(Expr symbol);

/// The symbols in `root` that have one of `traits`.
ExprSet symbolsIn(Expr root, Traits traits);

/// Whether one of its symbols that were made after `mark` is accepted.
bool anySymbolNewerThan(Expr root, Expr mark, llvm::function_ref<bool(Expr)> accept);

/// The inputs and host loop counters in `root`, with those that its unknowns were computed from.
ExprSet inputsIn(Expr root);

bool mentions(Expr root, Expr symbol);
/// Whether `condition` takes a remainder, a quotient or bits of something with one of `traits`.
bool testsDivisibility(Expr condition, Traits traits);
/// The inputs that something in `root` is divided by.
ExprSet divisorsIn(Expr root);
/// The values that `expr` selects among; just `expr` if it is no selection.
ExprSet choicesOf(Expr expr);

/// The operation `op` on these operands, simplified.
Expr rebuild(Op op, llvm::ArrayRef<Expr> operands, llvm::ArrayRef<int64_t> coefficients = {},
             int64_t constant = 0);

/// Replaces subexpressions and simplifies. One object remembers its work across calls.
class Substitution {
public:
  Substitution() = default;
  Substitution(Expr from, Expr to) { bind(from, to); }
  explicit Substitution(const Assignment &values);

  /// Must come before the first use.
  void bind(Expr from, Expr to);
  Expr operator()(Expr expr);

private:
  llvm::DenseMap<Expr, Expr> results;
  Traits affected = 0;
  /// The id of the oldest that is replaced, which nothing older can contain.
  unsigned oldest = UINT_MAX;
};

/// `expr` where all of `facts` are known to hold.
Expr assuming(Expr facts, Expr expr);

/// C-like text, for messages and tests.
std::string toString(Expr expr);

} // namespace dcu
