// Making objects: initializers, constructors, closures and `new`.

#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/source/Collectives.h"
#include "analysis/frontend/evaluate/source/UnseenCalls.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// `object` with the fields of `base` added.
Value withBase(Value object, const Value &base) {
  if (!base.is(Kind::Record))
    return object;
  if (!object.is(Kind::Record) || object.aggregate->members.empty())
    return base;
  for (const auto &[key, member] : base.aggregate->members)
    object = withMember(object, key, member);
  return object;
}

} // namespace

void Interpreter::skipHidden(const clang::FunctionDecl *function) {
  if (!function || !index.isUser(*function))
    return;
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(function);
  if (!constructor || constructor->isUserProvided())
    return side.noteLent(*function);
  // As a whole it would answer for its members' destructors too.
  for (const clang::CXXCtorInitializer *initializer : constructor->inits())
    if (const clang::FunctionDecl *part = calleeOf(*initializer->getInit()))
      skipHidden(part);
    else if (initializer->getInit()->HasSideEffects(context))
      side.noteLent(*function);
}

Value Interpreter::initialValue(const clang::Expr *initializer, clang::QualType type) {
  if (type->isReferenceType())
    return addressOf(initializer);
  if (const auto *full = llvm::dyn_cast<clang::ExprWithCleanups>(initializer))
    initializer = full->getSubExpr();
  // In a template, initializers have not been matched with the type yet.
  if (const auto *list = llvm::dyn_cast<clang::ParenListExpr>(initializer))
    return evaluateList(const_cast<clang::ParenListExpr *>(list)->exprs(), type);
  if (const auto *list = llvm::dyn_cast<clang::InitListExpr>(initializer);
      list && list->getType()->isVoidType())
    return evaluateList(list->inits(), type);
  if (initializer->isTypeDependent() && className(type) == "dim3")
    return evaluateList({initializer}, type);
  if (type->isArrayType() && !llvm::isa<clang::InitListExpr>(initializer->IgnoreImplicit())) {
    const clang::FunctionDecl *constructor = calleeOf(*initializer->IgnoreImplicit());
    skipHidden(constructor);
    return constructor ? Value{}
                       : Value::opaque(originHere(Reason::NotModelled, "a copy of an array"),
                                       machine.anyThread);
  }
  return evaluate(initializer);
}

Value Interpreter::evaluateList(llvm::ArrayRef<const clang::Expr *> items, clang::QualType type) {
  if (className(type) == "dim3") {
    llvm::SmallVector<Value, 3> sizes;
    for (const clang::Expr *item : items)
      sizes.push_back(evaluate(item));
    return dim3Of(type, sizes);
  }
  if (items.size() == 1 && items.front() && type->isDependentType() &&
      isBlockCollective(index, type)) {
    const Call call{.arguments = {{items.front(), addressOf(items.front()), /*byReference=*/true}}};
    return models.construct(call, type)
        .value_or(machine.unknownOf(type, originHere(Reason::NotInstantiated)));
  }
  if (type->isArrayType()) {
    if (const Origin *over = Budget::check(Limit::TrackedElements, items.size()))
      return Value::opaque(over);
    Aggregate array{.supply = Scratch::keep(Supply::zero())};
    for (const clang::Expr *item : items)
      array.members.set(Key{nullptr, static_cast<int64_t>(array.members.size())},
                        item ? initialValue(item, elementTypeOf(type)) : Value{});
    return Value::record(array);
  }
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const bool isCopy = items.size() == 1 && items.front() &&
                      context.hasSameUnqualifiedType(items.front()->getType(), type);
  if (!record && items.empty())
    return freshValue(context, type, Supply::zero());
  if ((!record && items.size() == 1) || isCopy)
    return evaluate(items.front());
  if (!record || !record->hasDefinition() || !record->isAggregate() || record->isUnion()) {
    // The object may own what it is made from.
    for (const clang::Expr *item : items)
      effects.noteKept(evaluate(item));
    return machine.unknownOf(type, originHere(Reason::NotModelled, "an initializer list"));
  }

  // Default member initializers may use the members before them.
  const Value object = memory.newVariable(Value::record({}));
  Value whole = Value::record({});
  for (size_t base = 0; base < record->getNumBases() && !items.empty(); ++base)
    whole = withBase(whole, evaluate(items.consume_front()));
  for (const clang::FieldDecl *field : record->fields()) {
    if (items.empty() || field->isUnnamedBitField())
      continue;
    const clang::Expr *item = items.consume_front();
    if (!item)
      continue;
    const Value outerSelf = frame->self;
    if (llvm::isa<clang::CXXDefaultInitExpr>(item)) {
      state.write(context, *object.location, whole);
      frame->self = object;
    }
    whole =
        withMember(whole, {field},
                   effects.named(initialValue(item, field->getType()), nameOf(*field), nullptr));
    frame->self = outerSelf;
  }
  return whole;
}

Value Interpreter::construct(const clang::CXXConstructExpr &construction) {
  const clang::CXXConstructorDecl &constructor = *construction.getConstructor();
  const clang::QualType type = construction.getType();
  const bool isUser = index.isUser(constructor);
  if (constructor.isCopyOrMoveConstructor() &&
      (!isUser || construction.isElidable() ||
       (!constructor.isUserProvided() && !hasPartWithOwnCopy(*constructor.getParent())))) {
    const Value original = evaluate(construction.getArg(0));
    return constructor.isMoveConstructor() || construction.isElidable()
               ? original
               : models.copyOf(original, type, construction);
  }
  const Value blank = construction.requiresZeroInitialization()
                          ? freshValue(context, type, Supply::zero())
                          : Value::record({});
  if (constructor.isTrivial() || type->isArrayType())
    return blank;

  Call call{.expr = &construction, .callee = &constructor};
  for (unsigned position = 0; position < construction.getNumArgs(); ++position)
    call.arguments.push_back(operandFor(construction.getArg(position),
                                        position < constructor.getNumParams()
                                            ? constructor.getParamDecl(position)->getType()
                                            : clang::QualType()));
  if (!isUser) {
    // A smart pointer or a container may own it from here on.
    if (!constructor.hasBody() || !index.isBundled(constructor))
      for (const Call::Operand &operand : call.arguments)
        effects.noteKept(operand.value);
    if (const std::optional<Value> object = standard.construct(call, type))
      return *object;
    if (const std::optional<Value> object = models.construct(call, type))
      return *object;
  }
  const Value object = memory.newVariable(blank);
  call.self = {&construction, object, /*byReference=*/true, /*isWritable=*/true};
  dispatch(call);
  return state.read(context, *object.location, type);
}

void Interpreter::runInitializers(const clang::CXXConstructorDecl &constructor) {
  for (const clang::CXXCtorInitializer *initializer : constructor.inits()) {
    const clang::Expr *expr = initializer->getInit();
    if (!expr)
      continue;
    if (!initializer->isAnyMemberInitializer()) {
      const Value base = evaluate(expr);
      if (const Location *self = frame->self.location)
        state.write(context, *self, withBase(state.read(context, *self, {}), base));
      continue;
    }
    Value address = frame->self;
    if (const clang::IndirectFieldDecl *indirect = initializer->getIndirectMember())
      for (const clang::NamedDecl *link : indirect->chain().drop_back())
        address = memory.fieldAddress(address, *llvm::cast<clang::FieldDecl>(link), *expr);
    const clang::FieldDecl &field = *initializer->getAnyMember();
    memory.store(memory.fieldAddress(address, field, *expr), initialValue(expr, field.getType()),
                 field.getType(), *expr);
  }
}

Value Interpreter::evaluateLambda(const clang::LambdaExpr &lambda) {
  Aggregate closure{.closure = lambda.getLambdaClass()};
  for (const auto [field, initializer] :
       llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    if (initializer)
      closure.members.set(Key{field}, initialValue(initializer, field->getType()));
  return Value::record(closure);
}

Value Interpreter::evaluateNew(const clang::CXXNewExpr &allocation) {
  const std::optional<const clang::Expr *> length = allocation.getArraySize();
  const Expr count = length ? evaluate(*length).asInteger() : Expr(1);
  const std::optional<int64_t> bytes = sizeOf(context, allocation.getAllocatedType());
  const clang::FunctionDecl *allocator = allocation.getOperatorNew();
  skipHidden(allocator);
  if (length && allocation.getConstructExpr())
    skipHidden(allocation.getConstructExpr()->getConstructor());
  const bool fillsStorage =
      machine.onDevice && allocation.getNumPlacementArgs() > 0 && allocation.hasInitializer();
  if (fillsStorage)
    effects.noteUnresolved(Value::opaque(originHere(Reason::NotModelled, "placement new")),
                           allocation);
  for (const clang::Expr *place : allocation.placement_arguments()) {
    const Value storage = evaluate(place);
    if (fillsStorage && !length && isSharedAddress(storage))
      memory.store(storage, Value::opaque(originHere(Reason::NotModelled, "placement new")),
                   context.CharTy, allocation);
    memory.forget(storage, originHere(Reason::NotModelled, "placement new"));
    if (!machine.onDevice && (!allocator || allocator->isReservedGlobalPlacementOperator()) &&
        storage.pointsIntoBuffer())
      return storage;
  }
  if (machine.onDevice || !bytes || allocation.getNumPlacementArgs() > 0)
    return Value::opaque(originHere(Reason::UnknownPointer, "new"), machine.anyThread);
  Buffer buffer{.elementBytes = *bytes, .site = machine.siteOf(allocation.getSourceRange())};
  // A class's own `operator new` may hand out managed memory.
  if (allocator && !index.isUser(*allocator)) {
    buffer.kind = Buffer::Kind::Pageable;
    buffer.bytes = count * *bytes;
  }
  const Value pointer = Value::pointer(Arena::keep(std::move(buffer)));
  if (pointer.buffer->kind == Buffer::Kind::Pageable)
    effects.noteNew(*pointer.buffer, allocation);
  if (!length && allocation.getInitializer())
    memory.store(pointer, initialValue(allocation.getInitializer(), allocation.getAllocatedType()),
                 allocation.getAllocatedType(), allocation);
  return pointer;
}

} // namespace dcu
