#include "analysis/frontend/evaluate/interpreter/Widening.h"

#include "analysis/frontend/evaluate/memory/Targets.h"
#include "analysis/model/ExprWalk.h"

#include "clang/AST/Decl.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

bool isUnknown(const Value &value) {
  return value.is(Kind::Opaque) || (value.number.exists() && value.number.has(trait::Unknown));
}

bool isPlainInput(Expr value) { return value.symbol() && value.traits() == trait::Input; }

/// Whether `value` is `before` or one more, whichever way its choices go.
bool countsUp(Expr value, Expr before) {
  if (value.op() == Op::Select)
    return countsUp(value.operand(1), before) && countsUp(value.operand(2), before);
  return value == before || value == before + 1;
}

/// An input from inside the loop that `value` is on some paths, if on all others it is constant or
/// still `before`.
std::optional<Expr> inputAssigned(Expr value, Expr before, unsigned firstNewId) {
  std::optional<Expr> input;
  for (const Expr choice : choicesOf(value)) {
    if (isPlainInput(choice) && choice.id() >= firstNewId)
      input = choice;
    else if (choice != before && !choice.isConstant())
      return std::nullopt;
  }
  return input;
}

/// Whether `value` is the sum or the product of `before` and an input from inside the loop.
bool accumulatesInput(Expr value, Expr before, unsigned firstNewId) {
  return llvm::any_of(std::array{value - before, exactQuotient(value, before).value_or(0)},
                      [&](Expr step) { return isPlainInput(step) && step.id() >= firstNewId; });
}

} // namespace

Value Widening::unknownLike(const Value &value, Interval values) const {
  const bool isUniform = value.is(Kind::Integer) && !value.number.has(trait::Thread);
  const Expr dependency = jointDependency(value.number, isUniform ? anyBlock : anyThread);
  Value unknown = withTargetsOf(value, Value::opaque(origin, dependency));
  if (value.is(Kind::Integer))
    unknown = Value::integer(makeUnknown(origin, {dependency}, values));
  if (value.pointsIntoBuffer())
    unknown = Value::pointer(value.buffer, makeUnknown(origin, {dependency}));
  unknown.marks = value.marks;
  return unknown;
}

bool Widening::isAnyValue(const Value &value) const {
  const Symbol *symbol = value.number.exists() ? value.number.symbol() : nullptr;
  return value.is(Kind::Opaque) || llvm::is_contained(inputs, value.number) ||
         (symbol && symbol->origin == origin && value.number.id() >= firstNewId);
}

std::optional<Value> Widening::widen(const Value &head, const Value &next) const {
  // What an iteration does not set is what an earlier one left. The host's options are set once.
  if (head.is(Kind::Undefined) && !next.is(Kind::Undefined) && !next.is(Kind::Opaque) &&
      (anyThread.exists() ||
       (next.pointsIntoBuffer() && next.buffer->bytes.exists() &&
        next.buffer->bytes.id() >= firstNewId && !next.buffer->bytes.isConstant())))
    return unknownLike(head);
  if (head.is(Kind::Undefined) || next.is(Kind::Undefined) || isSame(head, next))
    return std::nullopt;
  if (head.rounded)
    return unknownLike(head);
  if (head.is(Kind::Record) && next.is(Kind::Record))
    return widenRecord(head, next);
  if (head.pointsIntoBuffer() && (head.buffer != next.buffer || head.nullIf != next.nullIf))
    return widenPointer(head, next);
  if (head.is(Kind::Integer) && !head.number.has(trait::Thread) && next.number.exists() &&
      next.number.has(trait::Thread)) {
    Value parted = head;
    parted.number = jointDependency(head.number, anyThread);
    return unknownLike(parted, isAnyValue(head) ? head.number.range() : Interval{});
  }
  const bool sameNumber = head.kind == next.kind && head.number == next.number &&
                          head.denominator == next.denominator && head.number.exists() &&
                          !head.isNull();
  return isAnyValue(head) || sameNumber ? std::nullopt : std::optional(unknownLike(head));
}

std::optional<Value> Widening::widenPointer(const Value &head, const Value &next) const {
  const Value either = merge(truthOf(makeUnknown(origin, {anyThread})), head, next);
  if (!either.pointsIntoBuffer() || either.nullIf.exists() || head.number != next.number)
    return Value::opaque(origin, anyThread);
  // Buffers that take turns: the top of the loop already allows for each, in any iteration.
  const auto isOwnChoice = [&](const Buffer &buffer) {
    return buffer.choice && buffer.choice->condition.id() >= firstNewId;
  };
  const auto known = head.buffer->candidates();
  const bool isCovered =
      isOwnChoice(*head.buffer) && llvm::all_of(next.buffer->candidates(), [&](const Buffer *one) {
        return llvm::is_contained(known, one);
      });
  if (!either.buffer->choice || isCovered)
    return std::nullopt;
  // Each iteration makes a new buffer, as a tokenizer or a list that is walked does.
  if (isOwnChoice(*head.buffer) && !anyThread.exists() && !next.buffer->bytes.exists() &&
      !next.buffer->choice)
    return Value::opaque(origin, anyThread);
  // A choice that was made before the loop, or in one iteration, does not hold for the others.
  Value any = head;
  any.buffer = known.front();
  llvm::SmallSetVector<const Buffer *, 4> all(llvm::from_range, either.buffer->candidates());
  for (const Buffer *other : llvm::drop_begin(all))
    any = merge(truthOf(makeUnknown(origin, {anyThread})), any, Value::pointer(other, head.number));
  return any;
}

std::optional<Value> Widening::widenRecord(const Value &head, const Value &next) const {
  const Supply *supply = head.aggregate->supply;
  const auto isTracked = [&](const Supply *any) {
    return any && (any->kind == Supply::Kind::Zero || any->kind == Supply::Kind::Input);
  };
  // Data that is filled again is still data, but not the same as before the loop.
  if (isFilledWithInput(head) && isFilledWithInput(next)) {
    if (supply == next.aggregate->supply || llvm::is_contained(refills, supply))
      return std::nullopt;
    Value refilled = Value::record({.supply = Scratch::keep(supply->renamed(supply->name))});
    refilled.marks = head.marks;
    refills.push_back(refilled.aggregate->supply);
    return refilled;
  }
  if (supply != next.aggregate->supply && (isTracked(supply) || !head.aggregate->members.empty()) &&
      (supply || next.aggregate->supply)) {
    Value unknown = Value::opaque(origin, anyThread);
    unknown.marks = head.marks;
    return unknown;
  }
  std::optional<Value> widened;
  for (const auto &[key, member] : next.aggregate->members) {
    const auto &members = head.aggregate->members;
    const bool isWritten = llvm::is_contained(llvm::make_first_range(members), key);
    std::optional<Value> wider;
    if (key.field || isWritten)
      wider =
          widen(memberOf(context, head, key, key.field ? key.field->getType() : clang::QualType()),
                member);
    else if (isTracked(supply) || (anyThread.exists() && !member.is(Kind::Opaque)))
      wider = Value::opaque(origin, anyThread);
    if (wider)
      widened = withMember(widened.value_or(head), key, *wider);
  }
  return widened;
}

std::optional<Value> Widening::asInput(const Value &before, const Value &head, const Value &next) {
  if (anyThread.exists() || head.kind != next.kind || head.kind != before.kind)
    return std::nullopt;
  if (head.is(Kind::Record)) {
    std::optional<Value> record;
    for (const auto &[key, member] : next.aggregate->members) {
      if (!key.field)
        continue;
      const clang::QualType type = key.field->getType();
      if (const std::optional<Value> input = asInput(memberOf(context, before, key, type),
                                                     memberOf(context, head, key, type), member))
        record = withMember(record.value_or(head), key, *input);
    }
    return record;
  }
  if (!head.is(Kind::Integer) || !isUnknown(head) || before.number.has(trait::Unreadable))
    return std::nullopt;
  const std::optional<Expr> assigned = inputAssigned(next.number, head.number, firstNewId);
  if (!assigned)
    return std::nullopt;
  return Value::integer(inputs.emplace_back(makeSymbol({.kind = Symbol::Kind::Input,

                                                        .range = assigned->range(),
                                                        .typical = before.number.constant(),
                                                        .isCounted = assigned->symbol()->isCounted,
                                                        .usualRange = assigned->usualRange()})));
}

Expr Widening::totalAfterLoop(Expr before, Expr head, Expr next) const {
  if (next == head || !head.symbol() || !head.has(trait::Unknown))
    return head;
  if (trips && (next - head).isConstant())
    return before + (next - head) * *trips;
  // The number of records in a file, or of elements that pass a test, or the product of a shape.
  const bool dependsOnData = isDrivenByData ||
                             (next.op() == Op::Select && next.operand(0).has(trait::Input)) ||
                             (!trips && hasRunTimeBound);
  const bool isCount = dependsOnData && before.isConstant() && countsUp(next, head);
  const bool isTotal = (before.is(0) || before.is(1)) && accumulatesInput(next, head, firstNewId);
  return isCount || isTotal ? makeCount() : head;
}

Value Widening::afterLoop(const Value &before, const Value &head, const Value &next) const {
  if (head.is(Kind::Undefined))
    return next;
  if (head.is(Kind::Record) && next.is(Kind::Record) && before.is(Kind::Record)) {
    Value record = head;
    for (const auto &[key, member] : next.aggregate->members) {
      const clang::QualType type = key.field ? key.field->getType() : clang::QualType();
      if (key.field || key.index.isConstant())
        record = withMember(record, key,
                            afterLoop(memberOf(context, before, key, type),
                                      memberOf(context, head, key, type), member));
      else
        return Value::opaque(origin, anyThread);
    }
    return record;
  }
  Value value = head;
  if (!anyThread.exists() && head.is(Kind::Integer) && next.is(Kind::Integer) &&
      before.is(Kind::Integer))
    value.number = totalAfterLoop(before.number, head.number, next.number);
  if (next.marks.holdsClock())
    value.marks = next.marks;
  return value;
}

} // namespace dcu
