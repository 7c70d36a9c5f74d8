#include "analysis/frontend/evaluate/memory/UntypedValues.h"

#include "analysis/model/Arena.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

bool isForWantOfCode(const Value &value) {
  return value.is(Kind::Opaque) && value.origin && isOutOfView(value.origin->reason) &&
         !value.targets && !value.marks.holdsClock();
}

} // namespace

bool mayBeNumber(const Value &value) {
  return value.is(Kind::Opaque) && value.derivation &&
         value.derivation->kind == Derivation::Kind::Unread;
}

Value asPossibleNumber(Value value, llvm::StringRef text) {
  if (!isForWantOfCode(value) || mayBeNumber(value))
    return value;
  const Expr number =
      value.number.exists() && !value.number.isConstant()
          ? value.asInteger()
          : makeSymbol({.kind = Symbol::Kind::Lost, .name = text.str(), .origin = value.origin});
  value.derivation = Arena::keep(Derivation{Derivation::Kind::Unread, number});
  return value;
}

Value asResultFor(Value result, llvm::ArrayRef<Value> arguments) {
  const auto isNumber = [](const Value &value) {
    return value.is(Kind::Integer) || mayBeNumber(value);
  };
  if (arguments.empty() || arguments.size() > 2 || !llvm::all_of(arguments, isNumber) ||
      arguments.front().asInteger().isConstant())
    return result;
  if (isForWantOfCode(result))
    result.number = jointDependency(result.number, arguments.front().asInteger());
  else if (!result.is(Kind::Integer) || !result.number.has(trait::Unknown))
    return result;
  result.derivation = Arena::keep(
      Derivation{Derivation::Kind::Unread, result.asInteger(), derivationOf(arguments.front()),
                 arguments.size() == 2 ? derivationOf(arguments.back()) : nullptr});
  return result;
}

Value asNumber(Value value) {
  if (!mayBeNumber(value))
    return value;
  value.kind = Kind::Integer;
  value.number = value.derivation->value;
  value.origin = nullptr;
  return value;
}

} // namespace dcu
