#pragma once

#include "analysis/frontend/evaluate/memory/Cells.h"

#include <deque>

namespace dcu {

/// The variables at one point of the program, for all paths that reach it. Where paths meet, their
/// values are merged into selections, so the work grows with the code and not with its paths.
class State {
public:
  /// `initialStatics` holds the first value of each cell below 0. Such cells are made when they
  /// are first needed, which may be on one path only.
  explicit State(const std::deque<Value> &initialStatics) : initialStatics(&initialStatics) {}

  /// The condition for being here.
  Expr path = 1;

  bool isDead() const { return path.is(0); }

  int pushCell(const Value &value);
  size_t stackSize() const { return stack.size(); }
  void popTo(size_t size);

  const Value &cell(int index) const;
  void setCell(int index, const Value &value);
  /// The cells that `other` has too, but with another value.
  llvm::SmallVector<int, 8> cellsChangedIn(const State &other) const;

  /// `type` is that of the object at `location`.
  Value read(const clang::ASTContext &context, const Location &location,
             clang::QualType type) const;
  void write(const clang::ASTContext &context, const Location &location, const Value &value);

  /// Where `condition` says which of its values a variable has, keeps only that. A size that is set
  /// on one path and tested on another is then the same on both.
  void settleChoices(Expr condition);

  /// Joins the paths of `other`, which exclude those of this state. Returns the condition under
  /// which the result has the values that this state had.
  Expr join(const State &other);

  /// Joins each of `earlier`, and returns the condition under which the result has its values,
  /// given that those of no one before it do.
  std::vector<Expr> joinAll(std::vector<State> earlier);

private:
  void mergeCells(Expr ours, const State &other);

  Cells stack;
  Cells statics;
  const std::deque<Value> *initialStatics;
};

} // namespace dcu
