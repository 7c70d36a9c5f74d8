// Where the evaluation of host code begins: a function that nothing in this file calls. What its
// object's constructor or a set-up function must have done before it is worked out too.

#include "analysis/frontend/evaluate/host/HostEvaluator.h"
#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/evaluate/source/Types.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// The definition of the one constructor that makes an object from scratch; else null.
const clang::FunctionDecl *soleConstructor(const clang::CXXRecordDecl &record) {
  const clang::CXXConstructorDecl *sole = nullptr;
  for (const clang::CXXConstructorDecl *constructor : record.ctors()) {
    if (constructor->isCopyOrMoveConstructor() || constructor->isDeleted())
      continue;
    if (sole)
      return nullptr;
    sole = constructor;
  }
  return sole && sole->isUserProvided() && sole->hasBody() ? sole->getDefinition() : nullptr;
}

/// A value that is given only until the real one is known.
bool isBlank(const Value &value) {
  if (value.is(Kind::Record))
    return llvm::all_of(llvm::make_second_range(value.aggregate->members), isBlank);
  if (value.is(Kind::Integer))
    return value.number.range().high <= 0 || value.number.has(trait::Unknown);
  return !value.pointsIntoBuffer() || !value.buffer->bytes.exists();
}

/// An address means something only to the evaluator that made it.
bool holdsAddress(const Value &value) {
  return value.is(Kind::Address) || value.marks.holdsClock() ||
         (value.is(Kind::Record) &&
          llvm::any_of(llvm::make_second_range(value.aggregate->members), holdsAddress));
}

} // namespace

Call HostEvaluator::callWith(const clang::FunctionDecl &function, llvm::ArrayRef<Argument> given) {
  Call call;
  for (const auto [position, parameter] : llvm::enumerate(function.parameters())) {
    const llvm::StringRef name = nameOf(*parameter);
    const clang::QualType type = parameter->getType().getNonReferenceType();
    const Value value = position < given.size()
                            ? fromArgument(context, given[position], type)
                            : freshValue(context, type, Supply::input(name.str()));
    const bool byReference = parameter->getType()->isReferenceType();
    call.arguments.push_back(
        {nullptr, byReference ? memory.newVariable(value, name) : value, byReference});
  }
  return call;
}

HostEvaluator *HostEvaluator::afterSetUp(const clang::FunctionDecl &function) {
  if (isSetUp || Budget::check(Limit::SetUpSize, index.summaryOf(function).size))
    return nullptr;
  std::unique_ptr<HostEvaluator> &setUp = setUps[&function];
  if (!setUp) {
    setUp = std::make_unique<HostEvaluator>(index, machine.target, overrides);
    setUp->isSetUp = true;
    setUp->evaluateRoot(function);
    recorder.facts =
        recorder.facts && (setUp->machine.state.isDead() ? 1 : setUp->recorder.conditionHere());
  }
  return setUp->machine.state.isDead() ? nullptr : setUp.get();
}

bool HostEvaluator::hasSetForGood(const clang::ValueDecl &variable, const Value &value) const {
  return !isBlank(value) && !holdsAddress(value) &&
         llvm::all_of(index.writersOf(variable), [&](const clang::FunctionDecl *writer) {
           return writer && (hasEntered(*writer) || llvm::isa<clang::CXXDestructorDecl>(writer));
         });
}

Value HostEvaluator::anyObjectOf(const clang::CXXRecordDecl &record) {
  Value object = freshValue(context, {}, Supply::input());
  const clang::FunctionDecl *constructor = soleConstructor(record);
  const HostEvaluator *setUp = constructor ? afterSetUp(*constructor) : nullptr;
  const Value built = setUp ? setUp->machine.state.read(context, *setUp->rootObject, {}) : Value{};
  if (built.is(Kind::Record))
    for (const auto &[key, member] : built.aggregate->members)
      if (key.field && setUp->hasSetForGood(*key.field, member))
        object = withMember(object, key, member);
  return object;
}

std::optional<Value> HostEvaluator::valueFromSetUp(const clang::VarDecl &global) {
  const llvm::ArrayRef<const clang::FunctionDecl *> writers = index.writersOf(global);
  const auto *function = llvm::find_if(writers, [&](const clang::FunctionDecl *writer) {
    return writer && !index.isCalled(*writer) && !llvm::isa<clang::CXXMethodDecl>(writer) &&
           !writer->isMain();
  });
  if (recorder.timeline.isMain || function == writers.end() || hasEntered(**function))
    return std::nullopt;
  HostEvaluator *setUp = afterSetUp(**function);
  const Value address = setUp ? setUp->interpreter.declarationAddress(global) : Value{};
  if (!address.is(Kind::Address))
    return std::nullopt;
  const Value value = setUp->machine.state.read(context, *address.location, {});
  return setUp->hasSetForGood(global, value) ? std::optional(value) : std::nullopt;
}

Timeline HostEvaluator::evaluateRoot(const clang::FunctionDecl &function, const Launch *caller) {
  const Site *start = machine.siteOf(function.getLocation());
  const OriginScope scope(
      [&] { return machine.frame == &machine.outermost ? start : machine.here(); });
  recorder.timeline.isMain = function.isMain();
  Call call =
      callWith(function, caller ? llvm::ArrayRef(caller->arguments) : llvm::ArrayRef<Argument>());
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function)) {
    const bool isNew = llvm::isa<clang::CXXConstructorDecl>(method);
    call.self = {.value = memory.newStatic(
                     isNew ? Value::record({}) : anyObjectOf(*method->getParent()), {})};
    rootObject = call.self->value.location;
  }
  if (caller) {
    call.site = caller->site;
    if (caller->tailUses)
      *recorder.tailUses = *caller->tailUses;
    machine.state.path = caller->condition;
  }
  interpreter.inlineCall(call, function);
  if (ranOutOfSteps())
    recorder.unfollowed.push_back({&function, machine.step()});
  return std::move(recorder.timeline);
}

} // namespace dcu
