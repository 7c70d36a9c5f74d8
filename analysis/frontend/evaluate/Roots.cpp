// Where the evaluation of host code begins: a function that nothing in this file calls.

#include "analysis/frontend/evaluate/Arguments.h"
#include "analysis/frontend/evaluate/HostEvaluator.h"
#include "analysis/frontend/evaluate/Types.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// A constructor is run again for each method, which a long one is not worth.
constexpr unsigned MaxConstructorSize = 8000;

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

/// A value that a constructor gives only until the real one is known.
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
                            : freshValue(context, type, {Origin::Kind::Input, name.str()});
    const bool byReference = parameter->getType()->isReferenceType();
    call.arguments.push_back(
        {nullptr, byReference ? newVariable(value, name) : value, byReference});
  }
  return call;
}

Value HostEvaluator::anyObjectOf(const clang::CXXRecordDecl &record) {
  Value object = freshValue(context, {}, {Origin::Kind::Input});
  const clang::FunctionDecl *constructor = soleConstructor(record);
  if (!constructor || index.summaryOf(*constructor).size > MaxConstructorSize)
    return object;
  // Its own evaluator, so that nothing that the constructor does is on this timeline.
  HostEvaluator builder(index, target, overrides);
  Call call = builder.callWith(*constructor, {});
  const Value self = builder.newStatic(Value::record({}), {});
  call.self = {.value = self};
  builder.inlineCall(call, *constructor);
  const Value built = builder.state.read(context, *self.location, {});
  if (builder.state.isDead() || !built.is(Kind::Record))
    return object;
  const auto isPartOfConstruction = [&](const clang::FunctionDecl *writer) {
    return builder.hasEntered(*writer) || llvm::isa<clang::CXXDestructorDecl>(writer);
  };
  for (const auto &[key, member] : built.aggregate->members)
    if (key.field && !isBlank(member) && !holdsAddress(member) &&
        llvm::all_of(index.writersOf(*key.field), isPartOfConstruction))
      object = withMember(object, key, member);
  if (!object.aggregate->members.empty())
    for (const Expr fact : conjunctsOf(builder.conditionHere()))
      endings.push_back(!fact);
  return object;
}

Timeline HostEvaluator::evaluateRoot(const clang::FunctionDecl &function, const Launch *caller) {
  timeline.isMain = function.isMain();
  Call call =
      callWith(function, caller ? llvm::ArrayRef(caller->arguments) : llvm::ArrayRef<Argument>());
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function))
    call.self = {.value = llvm::isa<clang::CXXConstructorDecl>(method)
                              ? newVariable(Value::record({}))
                              : newStatic(anyObjectOf(*method->getParent()), {})};
  if (caller) {
    call.site = caller->site;
    if (caller->tailUses)
      *tailUses = *caller->tailUses;
    state.path = caller->condition;
  }
  inlineCall(call, function);
  return std::move(timeline);
}

} // namespace dcu
