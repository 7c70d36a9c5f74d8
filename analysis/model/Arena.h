#pragma once

#include "analysis/model/Budget.h"
#include "analysis/model/Expr.h"
#include "analysis/model/Pool.h"

#include "llvm/ADT/DenseSet.h"

#include <array>
#include <utility>

namespace dcu {

/// Owns the model of one analysis: expressions, symbols, buffers and sites. The innermost living
/// arena of a thread is the current one, so that `a + b` needs no context. Nothing carries over
/// between arenas, which keeps a file's results independent of what was analysed before it.
class Arena {
public:
  Arena();
  ~Arena();
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;

  static Arena &current();

  /// Moves `value` into the current arena.
  template <typename T> static T *keep(T value) { return current().pool.keep(std::move(value)); }

  /// Greater for what was kept later. Only for objects of less than a page.
  static int64_t ageOf(const void *kept) { return current().pool.memory.identifyKnownObject(kept); }
  /// Between the ages of all that has been kept and all that will be.
  static int64_t now() { return ageOf(keep(char{})); }

private:
  friend class Budget;
  friend class Expr;
  friend struct ExprNode;

  Pool pool;
  llvm::DenseSet<const ExprNode *, ExprNode::Shape> expressions;
  /// The nodes of the numbers near zero, which most operations ask for.
  static constexpr int64_t LargestSmall = 256;
  std::array<const ExprNode *, 2 * LargestSmall + 1> smallConstants{};
  Budget budget;
  Arena *outer;
};

} // namespace dcu
