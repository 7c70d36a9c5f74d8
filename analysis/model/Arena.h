#pragma once

#include "analysis/model/Budget.h"
#include "analysis/model/Expr.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"

#include <array>
#include <type_traits>
#include <utility>
#include <vector>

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
  template <typename T> static T *keep(T value) {
    Arena &arena = current();
    T *kept = new (arena.memory.Allocate<T>()) T(std::move(value));
    if constexpr (!std::is_trivially_destructible_v<T>)
      arena.destructors.emplace_back(kept, [](void *object) { static_cast<T *>(object)->~T(); });
    return kept;
  }

private:
  friend class Budget;
  friend class Expr;
  friend struct ExprNode;

  llvm::BumpPtrAllocator memory;
  std::vector<std::pair<void *, void (*)(void *)>> destructors;
  llvm::DenseSet<const ExprNode *, ExprNode::Shape> expressions;
  /// The nodes of -1, 0 and 1, which most operations ask for.
  std::array<const ExprNode *, 3> units{};
  Budget budget;
  Arena *outer;
};

} // namespace dcu
