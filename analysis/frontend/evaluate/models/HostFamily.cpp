#include "analysis/frontend/evaluate/models/HostFamily.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Whether a count was 64 bits wide before it was scaled to bytes.
bool isCountedIn64Bits(const Derivation *bytes) {
  const auto isScale = [](const Derivation &step) { return step.kind == Derivation::Kind::SizeOf; };
  return anyStep(bytes, [&](const Derivation &step) {
    if (step.value.symbol())
      return step.value.has(trait::Input) && step.value.usualRange().high > LargestInput;
    return step.kind == Derivation::Kind::Multiply && step.isWide && !anyStep(&step, isScale);
  });
}

} // namespace

clang::QualType writtenPointee(const Call::Operand &operand) {
  return elementTypeOf(operand.expr->IgnoreParenCasts()->getType());
}

Handle handleOf(const Value &value) {
  if (value.is(Kind::Undefined) || (value.is(Kind::Integer) && value.number.is(0)))
    return {};
  return {value.buffer, value.is(Kind::Pointer) && !(value.buffer && value.buffer->isEither)};
}

Value HostFamily::allocated(const Call &call, Buffer buffer) {
  HostEvent &event = recorder.addEvent(HostEvent::Kind::Allocate, call.expr);
  event.callee = call.name;
  event.buffer = Arena::keep(std::move(buffer));
  return Value::pointer(event.buffer);
}

void HostFamily::noteRelease(const Call &call, HostEvent::Kind kind) {
  const Value pointer = argument(call, 0);
  recorder.addRelease(kind, pointer, *call.expr, call.name, handleOf(argument(call, 1)));
}

void HostFamily::allocate(const Call &call, Buffer::Kind kind, const Value &bytes) {
  if (call.arguments.empty())
    return;
  Buffer buffer{.kind = kind, .site = machine.siteOf(call.expr->getSourceRange())};
  if (!bytes.is(Kind::Undefined)) {
    buffer.bytes = bytes.asInteger();
    buffer.sizedIn64Bits = isCountedIn64Bits(bytes.derivation);
  }
  const clang::QualType element = elementTypeOf(writtenPointee(call.arguments.front()));
  if (!element.isNull() && !element->isVoidType())
    buffer.elementBytes = sizeOf(context, element).value_or(0);
  output(call, 0, allocated(call, std::move(buffer)));
}

} // namespace dcu
