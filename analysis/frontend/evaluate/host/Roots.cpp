// Where the evaluation of host code begins and ends.

#include "analysis/frontend/evaluate/host/HostEvaluator.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// See `OtherFiles::call`.
bool isMarkedUnwritten(const Argument &pointer) {
  return pointer.origin && pointer.origin->reason == Reason::Uninitialized;
}

} // namespace

OriginScope HostEvaluator::locateIn(const clang::FunctionDecl &function) {
  return OriginScope([this, start = machine.siteOf(function.getLocation())] {
    return machine.frame == &machine.outermost ? start : machine.here();
  });
}

std::vector<Value> HostEvaluator::argumentsFor(const clang::FunctionDecl &function,
                                               const Launch *caller) {
  std::vector<Value> arguments;
  for (const auto [position, parameter] : llvm::enumerate(parametersOf(function))) {
    const Argument *given =
        caller && position < caller->arguments.size() ? &caller->arguments[position] : nullptr;
    if (!parameter.isReference) {
      arguments.push_back(given
                              ? crossing.receive(*given, parameter.type)
                              : freshValue(context, parameter.type, Supply::input(parameter.name)));
      continue;
    }
    const clang::QualType type = parameter.type->getPointeeType();
    Value object = freshValue(context, type, Supply::input(parameter.name));
    if (given)
      object = crossing.receive(given->fields.empty()
                                    ? Argument{.origin = originHere(Reason::UnknownPointer)}
                                    : given->fields.front(),
                                type);
    if (position == 0 && llvm::isa<clang::CXXConstructorDecl>(function))
      object = Value::record({});
    const llvm::StringRef name = *Arena::keep(parameter.name);
    arguments.push_back(name.empty() ? memory.newStatic(object, name)
                                     : memory.newVariable(object, name));
  }
  return arguments;
}

Value HostEvaluator::run(const clang::FunctionDecl &function, llvm::ArrayRef<Value> arguments,
                         const Site *site) {
  Call call{.site = site};
  if (arguments.size() > function.getNumParams())
    call.self = {.value = arguments.consume_front()};
  for (const auto [parameter, value] : llvm::zip(function.parameters(), arguments))
    call.arguments.push_back({nullptr, value, parameter->getType()->isReferenceType()});
  const Value result = interpreter.inlineCall(call, function);
  // A loop or a jump that was cut short may lead to launches again, with other values.
  for (const Origin *skipped : machine.skipped) {
    recorder.noteGuess(skipped);
    if (skipped->reason != Reason::DidNotCompile)
      recorder.unfollowed.push_back({&function, skipped});
  }
  return result;
}

void HostEvaluator::noteHandedOver(const clang::FunctionDecl &function,
                                   llvm::ArrayRef<Value> arguments, const Launch *caller) {
  for (const auto [position, parameter] : llvm::enumerate(parametersOf(function))) {
    const clang::QualType type =
        parameter.isReference ? parameter.type->getPointeeType() : parameter.type;
    if (caller ? position >= caller->arguments.size() ||
                     !isMarkedUnwritten(caller->arguments[position])
               : !isStream(type) || (position < function.getNumParams() &&
                                     index.isForOtherBuilds(*function.getParamDecl(position))))
      continue;
    const Value given =
        parameter.isReference ? memory.peek(arguments[position], type) : arguments[position];
    if (given.pointsIntoBuffer())
      recorder.addAllocation(*given.buffer, nullptr);
  }
}

void HostEvaluator::evaluateRoot(const clang::FunctionDecl &function, const Launch *caller) {
  const OriginScope scope = locateIn(function);
  recorder.timeline.isMain = function.isMain();
  recorder.hasUnseenCallers = caller ? caller->hasUnseenCallers : !function.isMain();
  const std::vector<Value> arguments = argumentsFor(function, caller);
  if (arguments.size() > function.getNumParams()) {
    rootObject = arguments.front().location;
    if (!caller && !llvm::isa<clang::CXXConstructorDecl>(function))
      memory.poke(arguments.front(), anyObjectFor(llvm::cast<clang::CXXMethodDecl>(function)));
  }
  if (caller) {
    if (caller->tailUses)
      *recorder.tailUses = *caller->tailUses;
    recorder.facts = recorder.facts && caller->condition;
    recorder.noteGuess(caller->guess);
  }
  noteHandedOver(function, arguments, caller);
  machine.firstOwnCell = static_cast<int>(machine.state.stackSize());
  recorder.noteKept(run(function, arguments, caller ? caller->site : nullptr));
  recorder.timeline.canRepeat = recorder.hasUnseenCallers;
  if (recorder.hasUnseenCallers && !isSetUp) {
    llvm::DenseMap<int, const clang::VarDecl *> cells;
    for (const auto &[global, address] : globals)
      cells[address.location->cell] = global;
    recorder.custody.dropCarelessKeepers(function, cells);
  }
  if (hasNoHoles(machine.skipped) && !ranOutOfSteps())
    recorder.timeline.returns = recorder.conditionHere();
}

void HostEvaluator::noteWrites(Outcome &outcome, Outcome::Write where, const Value &before,
                               const Value &after, clang::QualType type) {
  if (isSame(before, after))
    return;
  const bool isSameObject =
      crossing.isPlainRecord(type) && after.is(Kind::Record) &&
      (before.is(Kind::Undefined) ||
       (before.is(Kind::Record) && before.aggregate->supply == after.aggregate->supply));
  if (!isSameObject) {
    // A number or a pointer that is written whole goes by the name of the caller's variable.
    where.value = crossing.send(after, type, where.value.name);
    outcome.writes.push_back(std::move(where));
    return;
  }
  for (const auto [position, member] : llvm::enumerate(membersOf(context, type))) {
    Outcome::Write field = where;
    field.path.push_back(position);
    field.value.name = member.name;
    noteWrites(outcome, std::move(field), memberOf(context, before, member.key, member.type),
               memberOf(context, after, member.key, member.type), member.type);
  }
}

std::optional<Outcome> HostEvaluator::evaluateOutcome(const clang::FunctionDecl &function) {
  const OriginScope scope = locateIn(function);
  isSetUp = true;
  const std::vector<Parameter> parameters = parametersOf(function);
  const std::vector<Value> arguments = argumentsFor(function, nullptr);
  const auto pointee = [&](size_t position) {
    const clang::QualType type = elementTypeOf(parameters[position].type);
    return crossing.pointsToObject(arguments[position], type)
               ? memory.peek(arguments[position], type)
               : Value{};
  };
  Outcome outcome;
  std::vector<Value> before;
  for (const auto [position, parameter] : llvm::enumerate(parameters)) {
    outcome.parameters.push_back(
        crossing.send(arguments[position], parameter.type, parameter.name));
    before.push_back(pointee(position));
  }
  const Value result = run(function, arguments, nullptr);
  if (machine.state.isDead() || ranOutOfSteps())
    return std::nullopt;
  for (const auto [position, parameter] : llvm::enumerate(parameters))
    noteWrites(outcome, {static_cast<unsigned>(position)}, before[position], pointee(position),
               elementTypeOf(parameter.type));
  if (!function.getReturnType()->isVoidType() && !function.getReturnType()->isReferenceType())
    outcome.result = crossing.send(result, function.getReturnType(), {});
  outcome.condition = recorder.conditionHere();
  outcome.guess = recorder.guess;
  return outcome;
}

} // namespace dcu
