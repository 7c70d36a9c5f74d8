#include "analysis/frontend/evaluate/Widening.h"

#include "clang/AST/Decl.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

bool isUnknown(const Value &value) {
  return value.is(Kind::Opaque) || (value.number.exists() && value.number.has(trait::Unknown));
}

/// Whether `value` is `before` or one more, whichever way its choices go.
bool countsUp(Expr value, Expr before) {
  if (value.op() == Op::Select)
    return countsUp(value.operand(1), before) && countsUp(value.operand(2), before);
  return value == before || value == before + 1;
}

/// The input that `value` is on some paths, if on all others it is still `before`.
std::optional<Expr> optionAssigned(Expr value, Expr before) {
  std::optional<Expr> option;
  llvm::SmallVector<Expr, 8> pending{value};
  while (!pending.empty()) {
    const Expr next = pending.pop_back_val();
    if (next.op() == Op::Select)
      pending.append({next.operand(1), next.operand(2)});
    else if (next.symbol() && next.traits() == trait::Input)
      option = next;
    else if (next != before)
      return std::nullopt;
  }
  return value == before ? std::nullopt : option;
}

} // namespace

Value Widening::unknownLike(const Value &value) const {
  const Expr dependency = jointDependency(value.number, anyThread);
  Value unknown = Value::opaque(dependency);
  if (value.is(Kind::Integer))
    unknown = Value::integer(makeUnknown({dependency}));
  if (value.pointsIntoBuffer())
    unknown = Value::pointer(value.buffer, makeUnknown({dependency}));
  unknown.marks = value.marks;
  return unknown;
}

std::optional<Value> Widening::widen(const Value &head, const Value &next) const {
  if (head.is(Kind::Undefined) || next.is(Kind::Undefined) || isSame(head, next))
    return std::nullopt;
  if (head.is(Kind::Record) && next.is(Kind::Record))
    return widenRecord(head, next);
  if (head.pointsIntoBuffer() && head.buffer != next.buffer) {
    const Value either = merge(truthOf(makeUnknown()), head, next);
    return either.is(Kind::Pointer) && head.number == next.number
               ? std::nullopt
               : std::optional(Value::opaque(anyThread));
  }
  const bool sameNumber = head.kind == next.kind && head.number == next.number &&
                          head.denominator == next.denominator && head.number.exists() &&
                          !head.isNull();
  return isUnknown(head) || sameNumber ? std::nullopt : std::optional(unknownLike(head));
}

std::optional<Value> Widening::widenRecord(const Value &head, const Value &next) const {
  const Origin *origin = head.aggregate->origin;
  const auto isTracked = [&](const Origin *any) {
    return any && (any->kind == Origin::Kind::Zero || any->kind == Origin::Kind::Input);
  };
  if (origin != next.aggregate->origin && (isTracked(origin) || !head.aggregate->members.empty()) &&
      (origin || next.aggregate->origin)) {
    Value unknown = Value::opaque(anyThread);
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
    else if (isTracked(origin))
      wider = Value::opaque(anyThread);
    if (wider)
      widened = withMember(widened.value_or(head), key, *wider);
  }
  return widened;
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
        return Value::opaque(anyThread);
    }
    return record;
  }
  Value value = head;
  // An option that a loop over the command line may set is an input.
  if (!anyThread.exists() && head.is(Kind::Integer) && next.is(Kind::Integer) &&
      before.is(Kind::Integer) && !before.number.has(trait::Unreadable))
    if (const std::optional<Expr> option = optionAssigned(next.number, head.number))
      value.number = makeSymbol({.kind = Symbol::Kind::Input,
                                 .name = option->symbol()->name,
                                 .range = option->range(),
                                 .typical = before.number.constant()});
  // So is the number of records that it finds in a file.
  if (!anyThread.exists() && isDrivenByData && head.is(Kind::Integer) && next.is(Kind::Integer) &&
      before.is(Kind::Integer) && before.number.isConstant() && next.number != head.number &&
      countsUp(next.number, head.number))
    value.number = makeInput({});
  if (next.marks.holdsClock())
    value.marks = next.marks;
  return value;
}

} // namespace dcu
