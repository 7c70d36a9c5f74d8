#include "analysis/frontend/evaluate/memory/State.h"

#include "analysis/frontend/evaluate/memory/Paths.h"
#include "analysis/model/Budget.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/Decl.h"

namespace dcu {
namespace {

int staticCell(size_t position) { return -1 - static_cast<int>(position); }

/// The element at any index, if all are known and are evenly spaced.
std::optional<Value> entryOfProgression(const Value &table, const Location &element) {
  if (element.key.index.isConstant() || !table.is(Value::Kind::Record) || element.length < 3 ||
      std::cmp_not_equal(table.aggregate->members.size(), element.length))
    return std::nullopt;
  const Value *first = table.aggregate->members.find({nullptr, 0});
  const Value *second = table.aggregate->members.find({nullptr, 1});
  if (!first || !second || !first->is(Value::Kind::Integer) || !second->is(Value::Kind::Integer))
    return std::nullopt;
  const auto at = [&](Expr index) {
    return first->number + (second->number - first->number) * index;
  };
  Value entry = Value::integer(at(element.key.index));
  for (const auto &[key, value] : table.aggregate->members) {
    if (key.field || !value.is(Value::Kind::Integer) || value.number != at(key.index))
      return std::nullopt;
    entry.marks = jointMarks(entry.marks, value.marks);
  }
  return entry;
}

/// One of the elements, if all of a short table are known and the host picks one by a variable.
std::optional<Value> entryOfTable(const Value &table, const Location &element) {
  const Expr index = element.key.index;
  if (index.isConstant() || index.has(trait::Varying | trait::Loaded) ||
      !table.is(Value::Kind::Record) || element.length == 0 ||
      element.length > Budget::of(Limit::PassedElements) ||
      std::cmp_not_equal(table.aggregate->members.size(), element.length))
    return std::nullopt;
  std::optional<Value> entry;
  for (const auto &[key, value] : table.aggregate->members) {
    if (key.field || !key.index.isConstant())
      return std::nullopt;
    entry = entry ? merge(equal(index, key.index), value, *entry) : value;
  }
  return entry;
}

/// The selections that `condition` finds to be one of their choices.
std::optional<Substitution> choicesFixedBy(Expr condition) {
  std::optional<Substitution> fixed;
  for (const Expr test : conjunctsOf(condition)) {
    if (test.op() != Op::IsZero)
      continue;
    llvm::SmallVector<Term, 8> choices = termsOf(test.operand(0));
    llvm::erase_if(choices, [](Term term) { return term.atom.op() != Op::Select; });
    if (choices.size() != 1 || std::abs(choices.front().coefficient) != 1)
      continue;
    const auto [sign, choice] = choices.front();
    if (const Expr value = choice - test.operand(0) * sign;
        !value.isConstant() && choicesOf(choice).contains(value))
      (fixed ? *fixed : fixed.emplace()).bind(choice, value);
  }
  return fixed;
}

} // namespace

int State::pushCell(const Value &value) {
  stack.push(value);
  return static_cast<int>(stack.size()) - 1;
}

void State::popTo(size_t size) { stack.resize(size); }

const Value &State::cell(int index) const {
  static const Value Gone;
  if (index >= 0)
    return static_cast<size_t>(index) < stack.size() ? stack[index] : Gone;
  const size_t position = -1 - index;
  return position < statics.size() ? statics[position] : (*initialStatics)[position];
}

void State::setCell(int index, const Value &value) {
  if (index >= 0) {
    if (static_cast<size_t>(index) < stack.size())
      stack.set(index, value);
    return;
  }
  const size_t position = -1 - index;
  while (statics.size() <= position)
    statics.push((*initialStatics)[statics.size()]);
  statics.set(position, value);
}

llvm::SmallVector<int, 8> State::cellsChangedIn(const State &other) const {
  llvm::SmallVector<int, 8> changed;
  const int first = staticCell(std::max(statics.size(), other.statics.size())) + 1;
  const auto end = static_cast<int>(std::min(stack.size(), other.stack.size()));
  for (int index = first; index < end; ++index) {
    const bool isShared = index >= 0 ? stack.sharesPageAt(index, other.stack)
                                     : statics.sharesPageAt(-1 - index, other.statics);
    if (!isShared && !isSame(cell(index), other.cell(index)))
      changed.push_back(index);
  }
  return changed;
}

Value State::read(const clang::ASTContext &context, const Location &location,
                  clang::QualType type) const {
  if (!location.parent)
    return cell(location.cell);
  const Value whole = read(context, *location.parent, clang::QualType());
  if (location.isElement())
    for (const auto entryOf : {entryOfProgression, entryOfTable})
      if (const std::optional<Value> entry = entryOf(whole, location))
        return *entry;
  return memberOf(context, whole, location.key,
                  location.key.field ? location.key.field->getType() : type);
}

void State::write(const clang::ASTContext &context, const Location &location, const Value &value) {
  if (!location.parent) {
    if (!location.isForeign)
      setCell(location.cell, value);
    return;
  }
  const Value whole = read(context, *location.parent, clang::QualType());
  write(context, *location.parent, withMember(whole, location.key, value));
}

void State::settleChoices(Expr condition) {
  std::optional<Substitution> fixed = choicesFixedBy(condition);
  if (!fixed)
    return;
  for (int index = staticCell(statics.size()) + 1; std::cmp_less(index, stack.size()); ++index) {
    bool isChanged = false;
    const Value settled = mapNumbers(cell(index), [&](Expr number) {
      const Expr chosen = (*fixed)(number);
      isChanged |= chosen != number;
      return chosen;
    });
    if (isChanged)
      setCell(index, settled);
  }
}

Expr State::join(const State &other) {
  if (other.isDead())
    return 1;
  if (isDead()) {
    *this = other;
    return 0;
  }
  const Expr ours = distinguishing(path, other.path);
  mergeCells(ours, other);
  path = unionOf(path, other.path);
  return ours;
}

void State::mergeCells(Expr ours, const State &other) {
  for (const int index : cellsChangedIn(other))
    setCell(index, merge(ours, cell(index), other.cell(index)));
  for (size_t index = stack.size(); index < other.stack.size(); ++index)
    stack.push(other.stack[index]);
}

std::vector<Expr> State::joinAll(std::vector<State> earlier) {
  std::vector<Expr> conditions(earlier.size());
  // Of many paths, only what all have in common is worked out: their union would grow with each.
  const Origin *over = Budget::check(Limit::JoinedPaths, earlier.size());
  llvm::SmallVector<Expr, 8> common;
  llvm::SmallVector<Expr, 8> paths{path};
  if (over) {
    common = conjunctsOf(isDead() ? earlier.front().path : path);
    for (const State &one : earlier) {
      const llvm::SmallVector<Expr, 8> parts = conjunctsOf(paths.emplace_back(one.path));
      llvm::erase_if(common, [&](Expr part) { return !llvm::is_contained(parts, part); });
    }
  }
  const Expr shared = allOf(common);
  for (size_t position = earlier.size(); position-- > 0;) {
    State &one = earlier[position];
    if (over && !isDead() && !one.isDead())
      one.mergeCells(conditions[position] = distinguishing(one.path, shared), *this);
    else
      conditions[position] = one.join(*this);
    *this = std::move(one);
  }
  if (over && !isDead())
    path = shared && makeUnknown(over, paths, {0, 1});
  return conditions;
}

} // namespace dcu
