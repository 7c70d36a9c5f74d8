#include "analysis/frontend/evaluate/models/OtherFiles.h"

#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/evaluate/models/Vectors.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/summary/Encoding.h"

namespace dcu {
namespace {

/// Whether `argument` says more than that some value was computed.
bool isKnown(const Argument &argument) {
  if (argument.kind == Argument::Kind::Integer)
    return !argument.number.value.has(trait::Unreadable);
  return !argument.fields.empty() || argument.kind == Argument::Kind::Real ||
         (argument.kind == Argument::Kind::Pointer &&
          !(argument.buffer && argument.buffer->origin));
}

bool isPartOf(const Location *part, const Location *whole) {
  return part &&
         (isSame(Value::address(part), Value::address(whole)) || isPartOf(part->parent, whole));
}

/// Whether the callee may write a variable through one operand that it reaches through another too.
bool sharesVariable(llvm::ArrayRef<const Call::Operand *> operands) {
  return llvm::any_of(operands, [&](const Call::Operand *written) {
    const Location *variable = written->value.location;
    return written->isWritable && variable &&
           llvm::any_of(operands, [&](const Call::Operand *other) {
             return other != written && other->value.location &&
                    (isPartOf(other->value.location, variable) ||
                     isPartOf(variable, other->value.location));
           });
  });
}

} // namespace

std::optional<Outcome> OtherFiles::outcomeOf(const std::string &key) {
  const auto gift = imports.gifts.find(key);
  if (gift == imports.gifts.end() || gift->second.outcome.empty())
    return std::nullopt;
  return llvm::expectedToOptional(decodeOutcome(gift->second.outcome));
}

Value OtherFiles::afterWrites(Value object, const Value &fallback, clang::QualType type,
                              llvm::ArrayRef<unsigned> path, const Argument &written) {
  if (path.empty())
    return isKnown(written) ? recorder.named(crossing.receive(written, type),
                                             *Arena::keep(written.name), nullptr)
                            : fallback;
  const std::vector<Member> members = membersOf(context, type);
  if (path.front() >= members.size())
    return fallback;
  const Member &member = members[path.front()];
  return withMember(object, member.key,
                    afterWrites(memberOf(context, object, member.key, member.type),
                                memberOf(context, fallback, member.key, member.type), member.type,
                                path.drop_front(), written));
}

bool OtherFiles::isTimer(const std::string &key) const {
  const auto gift = imports.gifts.find(key);
  return gift != imports.gifts.end() && gift->second.isTimer;
}

Value OtherFiles::readTimer(const Call &call, Value result, size_t firstEvent) {
  // What is known of it replaces the event of a call that may wait.
  recorder.timeline.events.resize(firstEvent);
  const auto reading = static_cast<int>(firstEvent);
  recorder.addEvent(HostEvent::Kind::ReadClock, call.expr);
  result.marks.clockRead = reading;
  const Call::Operand *timer = call.self                ? &*call.self
                               : call.arguments.empty() ? nullptr
                                                        : call.arguments.begin();
  if (!timer)
    return result;
  // The first function that is given a timer starts it, and any other stops it.
  const clang::Decl *name = timer->expr->getReferencedDeclOfCallee();
  if (!name || llvm::isa<clang::CXXConstructorDecl>(call.callee))
    return result;
  auto &[starter, start] = timers.try_emplace(name, call.callee, reading).first->second;
  if (starter == call.callee)
    start = reading;
  else
    recorder.noteInterval(start, reading);
  return result;
}

Value OtherFiles::call(const Call &call) {
  const std::vector<Parameter> parameters = parametersOf(*call.callee);
  llvm::SmallVector<const Call::Operand *, 8> operands;
  if (call.self)
    operands.push_back(&*call.self);
  llvm::append_range(operands, llvm::make_pointer_range(call.arguments));

  // The other file takes its parameters to be different objects.
  if (sharesVariable(operands))
    recorder.noteGuess(originHere(Reason::NotModelled, "one variable in two arguments"));
  const auto outgoing =
      std::make_shared<Launch>(recorder.launchHere(*call.expr, call.callee->getNameAsString()));
  Launch &sent = *outgoing;
  sent.kernelKey = kernelKey(*call.callee);
  crossing.hasLostAny = false;
  // What each operand points to, if that is one object which the callee may write.
  std::vector<std::optional<Value>> objects;
  for (const auto [parameter, operand] : llvm::zip(parameters, operands)) {
    sent.arguments.push_back(crossing.send(operand->value, parameter.type, parameter.name));
    // The callee learns why what the pointer leads to is not known.
    if (Argument &given = sent.arguments.back();
        given.buffer && recorder.isUnwritten(*given.buffer))
      given.origin = originHere(Reason::Uninitialized);
    const bool isObject = operand->isWritable && parameter.type->isPointerType() &&
                          crossing.pointsToObject(operand->value, parameter.type->getPointeeType());
    objects.push_back(
        isObject ? std::optional(hostMemory.peek(operand->value, parameter.type->getPointeeType()))
                 : std::nullopt);
  }
  const bool hasOutputs =
      !call.callee->getReturnType()->isVoidType() ||
      llvm::any_of(objects, [](const auto &object) { return object.has_value(); });
  recorder.calls.push_back({outgoing, call.callee, call.expr, recorder.timeline.events.size(),
                            crossing.hasLostAny, hasOutputs});

  std::optional<Outcome> outcome = outcomeOf(sent.kernelKey);
  const size_t firstEvent = recorder.timeline.events.size();
  Value result = opaque.call(call, /*mayStop=*/!outcome);
  if (isTimer(sent.kernelKey))
    return readTimer(call, result, firstEvent);
  if (const auto gift = imports.gifts.find(sent.kernelKey);
      gift != imports.gifts.end() && gift->second.unwaitedWork.valid()) {
    HostEvent &event = recorder.addEvent(HostEvent::Kind::LibraryCall, call.expr);
    event.stream.isKnown = false;
    event.callee = sent.kernelName;
    event.startedAt = Arena::keep(gift->second.unwaitedWork);
  }
  if (!outcome)
    return result;

  outcome = outcomeFor(std::move(*outcome), sent.arguments);
  recorder.require(outcome->condition);
  recorder.noteGuess(outcome->guess);
  for (auto [position, object] : llvm::enumerate(objects)) {
    // A pointer to numbers may be that of many, which are then data.
    if (!object || (operands[position]->value.pointsIntoBuffer() &&
                    !parameters[position].type->getPointeeType()->isRecordType()))
      continue;
    const Value &pointer = operands[position]->value;
    const clang::QualType type = parameters[position].type->getPointeeType();
    const Value forgotten = hostMemory.peek(pointer, type);
    for (const Outcome::Write &write : outcome->writes)
      if (write.parameter == position)
        object = afterWrites(*object, forgotten, type, write.path, write.value);
    // An outcome does not list what is written to elements.
    forgetElementsIn(*object, memory, originOf(call));
    memory.store(pointer, *object, type, *operands[position]->expr);
  }
  if (isKnown(outcome->result) && !call.expr->isGLValue())
    result = crossing.receive(outcome->result, call.expr->getType());
  return result;
}

OtherFiles::Result OtherFiles::anyObjectFrom(const clang::CXXConstructorDecl &constructor) {
  const std::optional<Outcome> outcome = outcomeOf(kernelKey(constructor));
  if (!outcome)
    return std::nullopt;
  recorder.require(outcome->condition);
  recorder.noteGuess(outcome->guess);
  Value object = Value::record({});
  for (const Outcome::Write &write : outcome->writes)
    if (write.parameter == 0)
      object = afterWrites(object, {}, constructor.getFunctionObjectParameterType(), write.path,
                           write.value);
  return object;
}

} // namespace dcu
