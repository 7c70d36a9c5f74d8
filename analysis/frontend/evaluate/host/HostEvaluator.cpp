#include "analysis/frontend/evaluate/host/HostEvaluator.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

} // namespace

const Origin *HostEvaluator::objectionTo(const Call &call, const clang::FunctionDecl &definition) {
  if (isKernel(definition))
    return originHere(Reason::DidNotCompile, "a kernel that is called");
  if (!index.admits(definition))
    return Budget::exhaust(Limit::Instantiations);
  const FunctionSummary summary = index.summaryOf(definition);
  if (summary.launches || summary.usesRuntime ||
      (summary.readsClock && summary.size <= Budget::of(Limit::PlainFunctionSize)))
    return nullptr;
  if (const Origin *over = Budget::check(
          machine.isLate() ? Limit::LatePlainFunctionSize : Limit::PlainFunctionSize, summary.size))
    return over;
  const clang::QualType result = definition.getReturnType();
  if (summary.hasOtherEffects || call.self || !result->isVoidType())
    return nullptr;
  // What is left is mostly reference code, which fills or compares arrays on the CPU.
  const bool matters = llvm::any_of(call.arguments, [](const Call::Operand &operand) {
    const Value &value = operand.value;
    const clang::QualType element = elementTypeOf(operand.expr->getType());
    if (value.pointsIntoBuffer())
      return value.buffer->kind == Buffer::Kind::Device || element.isNull() ||
             !element->isArithmeticType();
    return value.is(Kind::Address) || value.is(Kind::Record) || value.is(Kind::Function) ||
           value.marks.holdsClock();
  });
  return matters
             ? nullptr
             : originHere(Reason::NotModelled, "what a host function puts in arrays of numbers");
}

} // namespace dcu
