// What a library on the host may change through the pointers and functions that it is given.

#include "analysis/frontend/evaluate/interpreter/Lending.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

} // namespace

void forgetTargets(const Value &value, clang::QualType type, Memory &memory, const Origin *origin) {
  if (value.is(Kind::Record) && !value.aggregate->closure)
    for (const auto &[key, member] : value.aggregate->members)
      forgetTargets(member, key.field ? key.field->getType() : elementTypeOf(type), memory, origin);
  if (!value.is(Kind::Address) || type.isNull())
    return;
  // Kernel arguments are collected as `void *`, and only read.
  const clang::QualType target = type->getPointeeType();
  if (!target.isNull() && !target.isConstQualified() && isInteger(target))
    memory.forget(value, origin);
}

void lendToLibrary(const Call &call, Machine &machine, Memory &memory, Side &side) {
  if (machine.onDevice)
    return;
  for (const Call::Operand &operand : call.arguments) {
    const bool isVariable = operand.byReference && operand.value.is(Kind::Address);
    const Value value =
        isVariable ? machine.state.read(machine.index.context(), *operand.value.location, {})
                   : operand.value;
    skipCallees(value, side);
    // A pointer that is passed by itself is used at once, which the call's own model sees to.
    if (isVariable || value.is(Kind::Record))
      forgetTargets(value, typeOf(*operand.expr), memory,
                    originHere(Reason::CallOutOfView, call.qualifiedName));
  }
}

void skipCallees(const Value &function, Side &side) {
  if (function.is(Kind::Function))
    for (const Callee &callee : *function.callees)
      if (callee.function && !isKernel(*callee.function))
        side.noteLent(*callee.function);
}

} // namespace dcu
