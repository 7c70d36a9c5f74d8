#include "analysis/frontend/evaluate/host/HostEvaluator.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

} // namespace

Value HostEvaluator::staticAddress(const clang::VarDecl &variable) {
  const llvm::StringRef name = nameOf(variable);
  const clang::QualType type = variable.getType();
  if (variable.hasAttr<clang::CUDADeviceAttr>() || variable.hasAttr<clang::CUDAConstantAttr>() ||
      variable.hasAttr<clang::HIPManagedAttr>())
    return Value::pointer(Arena::keep(Buffer{
        .name = name.str(), .site = Arena::keep(Site{index.placeOf(variable.getLocation())})}));
  if (!index.isUser(variable) || type->isReferenceType())
    return memory.newStatic(Value::opaque(originHere(Reason::SetElsewhere, name)), name);

  // A global that is only ever zero here is set from another file.
  const clang::Expr *initializer = variable.getAnyInitializer();
  const bool isAsInitialized = recorder.timeline.isMain || !index.mayChange(variable);
  if (initializer && isAsInitialized && !variable.isStaticLocal()) {
    Frame own;
    const llvm::SaveAndRestore inOwnFrame(machine.frame, &own);
    const llvm::SaveAndRestore onEveryPath(machine.state.path, Expr(1));
    const Value value = interpreter.initialValue(initializer, type);
    const bool isBlank = value.is(Kind::Record) ? value.aggregate->members.empty()
                                                : !value.number.exists() || value.number.is(0);
    if (!isBlank)
      return memory.newStatic(recorder.named(value, name, nullptr), name);
  }
  if (variable.isStaticLocal() && initializer && !index.mayChange(variable))
    return memory.newStatic(
        recorder.named(interpreter.initialValue(initializer, type), name, nullptr), name);
  if (const std::optional<Value> value = valueFromSetUp(variable))
    return memory.newStatic(*value, name);
  // What another function of this file computes for it is not the user's free choice.
  const bool isComputed = index.mayChange(variable) && isInteger(type) && !recorder.timeline.isMain;
  return memory.newStatic(
      freshValue(context, type,
                 isComputed
                     ? Supply::unknown(originHere(Reason::SetElsewhere, name), {}, name.str())
                     : Supply::input(name.str())),
      name);
}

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

Expr HostEvaluator::settle(Expr condition) {
  // A test of something that is no size (a file opened, an option matched) can go either way.
  Substitution freed;
  for (const Expr test : findIn(condition, trait::Unreadable, [](Expr part) {
         return part.isCondition() && part.op() < Op::And &&
                !part.has(trait::Input | trait::HostCounter) &&
                !testsDivisibility(part, trait::Unknown);
       })) {
    if (!choices.contains(test)) {
      const Expr choice = truthOf(makeInput({}, {0, 1}));
      choices[test] = choice;
      choices[!test] = !choice;
    }
    freed.bind(test, choices.lookup(test));
  }
  return freed(condition);
}

} // namespace dcu
